// Top-level variables. A constant has the value of its initialiser; anything else is arbitrary.
//
// Sound because the front end gives an initialiser only where nothing in the program can change the value, and that
// is checked again here for what it cannot see: state that a function has closed over.
import type { Expr, GlobalId } from "../../ir/nodes.js";
import type { Global } from "../../ir/program.js";
import { modelAt } from "../../models/format.js";
import { constant } from "../../smt/term.js";
import { escape, nextHavoc } from "../data/escape.js";
import { noteRead, noteWrite } from "../data/races.js";
import { reach } from "../data/reach.js";
import { inside, unknown } from "../data/unknown.js";
import { PLACES } from "../data/weak-updates.js";
import { assignField, relyOnClass, relyOnData } from "../door/state.js";
import { noteEffectTypes } from "../effects/generic.js";
import { injectedValue, relyOnFirst } from "../injection/places.js";
import { type Machine, REGIONS, WHILE_STATING } from "../machine.js";
import type { Gap } from "../trace.js";
import { ANY, exactly, PRIMITIVE } from "../values/shapes.js";
import { ownProperty, withProperty } from "../values/tables.js";
import type { RecordObject, Value } from "../values/types.js";
import { fillHole, only } from "../values/value.js";
import { newFrame } from "./functions.js";
import { assumeLoaded, beforeAnyRun, noteLoaded } from "./loading.js";
import { unknownGlobal } from "./unknown-global.js";

/** Whether a function in the value can change, or reach something that may change, state made with it. */
function closesOverState(m: Machine, value: Value, since: number, trusted: boolean): boolean {
  const own = (address: number): boolean => address >= since && !m.constants.has(address);
  const closures = [...reach(m, [value]).alts].filter((alt) => alt.kind === "closure");
  const captured = reach(
    m,
    closures.flatMap(({ env }) =>
      [...env.values()].map((bound) => (typeof bound === "number" ? only({ kind: "ref", address: bound }) : bound)),
    ),
  );
  return [...captured.addresses].filter(own).some((address) => {
    const object = m.peek(address)!;
    if (object.kind === "cell") return object.mutable;
    return !trusted && !(object.kind === "record" && (object.class || object.site.startsWith("prototype")));
  });
}

function initialise(m: Machine, global: Global, code: Expr, mayAlias: boolean): Value | Gap | undefined {
  const [since, outer] = [m.nextAddress, m.mayAlias];
  m.mayAlias = mayAlias;
  // The rest only describe an object that the program made elsewhere.
  const during = code === global.init && code.kind !== "outsideInstance" ? global.span : undefined;
  const { value, gaps, load } = beforeAnyRun(m, () => m.semantics.evaluate(m, code, newFrame()), during);
  m.mayAlias = outer;
  if (!value || closesOverState(m, value, since, global.trusted)) return gaps[0];
  for (let address = since; address < m.nextAddress; address++) m.constants.add(address);
  if (code === global.init) noteLoaded(m, global.id, load);
  return value;
}

function meet(m: Machine, global: Global): void {
  const { id, init, held, holder, checked } = global;
  const model = modelAt(global.span);
  if (model) m.assumptions.add(`${model} is true of it, and no dependency reconfigures it or changes its objects`);
  if (held) {
    m.injected.classes.add(held.id);
    m.injected.marks.set(`class ${held.id}`, held);
    m.assumptions.add("code that is given a class leaves its methods, and its private and readonly fields, alone");
  }
  if (global.isLocked) m.refinements.add(m.refinements.flags, "freezes");
  relyOnClass(m, global);
  // While it is being initialised, it is arbitrary.
  m.globals.set(id, undefined);
  const isHanded =
    checked && global.perHolder === "field" && m.refinements.handed.has(holder!) && !global.name.startsWith("#");
  const value = init && !isHanded ? initialise(m, global, init, holder !== undefined) : undefined;
  m.globals.set(id, value);
  if (value && !("kind" in value)) noteEffectTypes(m, global, value);
}

function refuseAccessor(m: Machine, { name }: Global): Value {
  const construct = `\`${name}\`, a property of an object that the program gives accessors or another prototype`;
  return m.refuse(construct, "Declare the accessor in its class, or make the field `#private`.");
}

export function readGlobal(m: Machine, named: GlobalId): Value {
  const global = m.program.global(named);
  const { id } = global;
  if (global.mayBeAccessor) return refuseAccessor(m, global);
  if (!m.globals.has(id)) meet(m, global);
  const initial = m.globals.get(id);
  if (initial && !("kind" in initial)) {
    assumeLoaded(m, id);
    relyOnFirst(m, global, initial);
    return initial;
  }
  if (initial?.verdict === "malformed") return m.refuse(initial.message, "", "malformed");
  const injected = injectedValue(m, global, (code) => initialise(m, global, code, true));
  if (injected) return injected;
  if (m.effectsForbidden === WHILE_STATING)
    return m.refuse(
      `It reads \`${global.name}\`, which may change.`,
      "Read only arguments and constants.",
      "malformed",
    );
  noteRead(m, REGIONS.outside, PLACES.variable);
  relyOnData(m, global);
  const shape = global.inert ? ANY : [...PRIMITIVE, exactly(unknownGlobal(global, initial))];
  const handle = inside(`global ${id}`, m.state.havoc);
  const why = global.changedAt
    ? `which may change \`${global.name}\``
    : `where \`${global.name}\` gets a value that is not followed`;
  const arbitrary = unknown(shape, m.lose(handle, why, { span: global.changedAt ?? global.span }), REGIONS.outside);
  return fillHole(ownProperty(m.peek(m.assigned) as RecordObject, constant(id)), arbitrary);
}

export function writeGlobal(m: Machine, named: GlobalId, value: Value): void {
  const global = m.program.global(named);
  const { id } = global;
  if (!m.globals.has(id)) m.globals.set(id, undefined);
  if (global.trusted)
    m.refuse(
      `a write to \`${global.name}\`, a variable of a trusted layer`,
      "Configure the layer at start-up, outside any entry.",
    );
  if (global.mayBeAccessor) refuseAccessor(m, global);
  if (global.isGetter)
    m.refuse(
      `a write to \`${global.name}\`, an accessor of an argument`,
      "Write to a field, or return the value for the caller to set.",
    );
  if (global.init || global.place?.step)
    m.refuse(`a write to \`${global.name}\`, which it took for a constant`, "Use a local variable.");
  assignField(m, global, value);
  escape(m, value);
  noteWrite(m, REGIONS.outside, PLACES.variable);
  // Two fields may be one, so only the latest write is remembered.
  nextHavoc(m);
  m.put(m.assigned, withProperty(m.peek(m.assigned) as RecordObject, constant(id), value));
}
