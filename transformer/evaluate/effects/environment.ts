// `process.env`. In a run, reading a variable is a call of the env layer's `readOptional`. As a module loads, the
// environment is data from outside.
//
// Sound because `process` and `process.env` stay ambient: a run can hold them, and any use but that read is refused.
import { ite } from "../../smt/logic.js";
import { concat, EMPTY, has, textOf } from "../../smt/strings.js";
import { constant, type Term, TRUE } from "../../smt/term.js";
import { noteRead, overlap, suspendedTasks } from "../data/races.js";
import { inside, unknown } from "../data/unknown.js";
import { PLACES } from "../data/weak-updates.js";
import { isMemberOf } from "../language/members.js";
import { builtinMember } from "../language/prototypes.js";
import { type Machine, REGIONS, WHILE_LOADING } from "../machine.js";
import type { Effect } from "../trace.js";
import { ENVIRONMENT } from "../values/platform.js";
import { exactly, STRING } from "../values/shapes.js";
import { knownKey, type Name } from "../values/tables.js";
import type { Ambient, Shape, Value } from "../values/types.js";
import { flatMap, NOTHING, only, string, UNDEFINED } from "../values/value.js";

const OPTIONAL_TEXT: Shape = [exactly({ kind: "undefined" }), ...STRING];
const NUL = constant("\0");

/** Claims know an effect by its name, so this one stands for the layer's, whether or not that is imported. */
const READ: Omit<Effect, "span"> = {
  is: "effect",
  name: "env.readOptional",
  params: { kind: "tuple", elements: [{ kind: "string" }], required: 1 },
  result: { kind: "union", of: [{ kind: "undefined" }, { kind: "string" }] },
  async: "no",
  trusted: true,
  benign: false,
  identifiers: [],
  unmonitored: true,
};

/** What only says where the process runs. Settings are often made with these. */
const DESCRIBES_HOST = /^`(process\.cwd|node:os\.(hostname|homedir|tmpdir))`$/;

/** A call of something that could act unseen. A module that exits as it loads is never used by a run. */
export function callAmbient(m: Machine, { construct, instead }: Ambient): Value {
  if (m.effectsForbidden === WHILE_LOADING) {
    if (construct === "`process.exit`") return m.jump({ kind: "stall", value: NOTHING });
    if (DESCRIBES_HOST.test(construct)) return unknown(STRING, m.handle(), REGIONS.frozen);
  }
  return m.refuse(construct, instead);
}

/** The system reads a name only as far as its first NUL. */
function beforeNul(m: Machine, name: Term): Term {
  const start = textOf(name) ?? textOf(name.op === "concat" ? name.args[0]! : EMPTY) ?? "";
  return start.includes("\0") ? constant(start.split("\0")[0]!) : concat([constant(start), m.fresh("name", "String")]);
}

function readVariable(m: Machine, key: Name): Value {
  const known = knownKey(key);
  if (typeof key === "symbol" || (known !== undefined && isMemberOf("Object", known)))
    return m.refuse(ENVIRONMENT.construct, ENVIRONMENT.instead);
  if (m.effectsForbidden)
    return m.refuse(`a read of \`process.env\` ${m.effectsForbidden}`, "Read it first, and use the value there.");
  overlap(m);
  noteRead(m, REGIONS.outside, PLACES.variable);
  const name = ite(has("contains", key, NUL), beforeNul(m, key), key);
  const result =
    m.mode.script?.call(m, m.site(), OPTIONAL_TEXT, { name: `process.env.${knownKey(name) as string}` }).result ??
    unknown(OPTIONAL_TEXT, inside("variable", m.state.havoc, name), REGIONS.frozen);
  if (!m.alive) return NOTHING;
  const { time } = m.state;
  m.trace.push({
    kind: "call",
    ...m.here(),
    ...{ effect: { ...READ, span: m.span }, site: m.site(), args: [string(name)], result },
    ...{ started: TRUE, succeeds: TRUE, ensured: TRUE, time, settled: time },
    blocks: m.tasks.length === 0,
    deferredIn: suspendedTasks(m)[0]?.site,
  });
  m.assumptions.add(
    "a read of process.env is proved as a call of env.readOptional, but is not monitored; names are case-sensitive",
  );
  const unset = known === undefined ? builtinMember(m, "Object", key) : UNDEFINED;
  return flatMap(result, (alt) => (alt.kind === "undefined" ? unset : only(alt)));
}

/** A property of something that could act unseen. */
export function ambientProperty(m: Machine, holder: Ambient, key: Name): Value {
  if (holder.is === "process.env") return readVariable(m, key);
  const member = holder.is === "process" ? knownKey(key) : undefined;
  if (member === "env") return only(ENVIRONMENT);
  if (member === "exit" || member === "cwd")
    return only({ ...holder, is: undefined, construct: `\`process.${member}\`` });
  return m.refuse(typeof member === "string" ? `\`process.${member}\`` : holder.construct, holder.instead);
}
