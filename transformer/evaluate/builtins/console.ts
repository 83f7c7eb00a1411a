// The console, which is harmless. What is worked out here is only that logging data cannot throw.
//
// Sound because Node prints any data without converting it, but for an error's own text and what a `%` asks for.
import { has } from "../../smt/strings.js";
import { constant, FALSE } from "../../smt/term.js";
import { resolve } from "../data/memory.js";
import { reach } from "../data/reach.js";
import { noteWhole } from "../door/uses.js";
import { isPlain } from "../language/convert.js";
import type { Machine } from "../machine.js";
import { dropFirst, elementsOf } from "../values/lists.js";
import { OBJECT_PROTOTYPE } from "../values/shapes.js";
import type { Alt, RecordObject, Value } from "../values/types.js";
import { idOf } from "../values/value.js";
import { callHarmless, NOTHING_USEFUL } from "./harmless.js";
import { type Invocation, type Native, type Natives, under } from "./native.js";

function recordAt(m: Machine, alt: Alt): RecordObject | undefined {
  const object = alt.kind === "ref" ? m.peek(alt.address) : undefined;
  return object?.kind === "record" ? object : undefined;
}

/** Whether it becomes a number, a string or JSON without fail, if all that it holds does. */
function converts(m: Machine, alt: Alt): boolean {
  const record = recordAt(m, alt);
  if (!record)
    return isPlain(alt) || ["ref", "hole", "regexp"].includes(alt.kind) || idOf(alt) === idOf(OBJECT_PROTOTYPE);
  const isSpecial = (key: unknown): boolean => typeof key !== "string" || /^(?:toString|valueOf|toJSON)$/.test(key);
  return idOf(record.proto) === idOf(OBJECT_PROTOTYPE) && !record.more && ![...record.props.keys()].some(isSpecial);
}

function isOddError(m: Machine, alt: Alt): boolean {
  const record = recordAt(m, alt);
  if (!record?.hidden?.includes("stack")) return false;
  const texts = ["name", "message", "stack"].flatMap((key) => record.props.get(key) ?? record.more?.value ?? []);
  return texts.some((text) => text.alt.kind !== "string" && text.alt.kind !== "hole");
}

/** The arguments that a `%` may ask to have converted. */
function formatted(m: Machine, { arg, args }: Invocation): Value[] {
  const mayFormat = resolve(m, arg(0)).some(
    ({ alt }) => alt.kind === "string" && has("contains", alt.term, constant("%")) !== FALSE,
  );
  return mayFormat ? elementsOf(dropFirst(args, 1)) : [];
}

const log =
  (name: string): Native =>
  (m, call) => {
    const holds = (values: Value[], test: (alt: Alt) => boolean): boolean =>
      [...reach(m, values, false).alts].some(test);
    m.mode.script?.onOutput?.(m, `console.${name}`, elementsOf(call.args));
    const converted = formatted(m, call);
    noteWhole(m, converted, "converted");
    if (holds(elementsOf(call.args), (alt) => isOddError(m, alt)) || holds(converted, (alt) => !converts(m, alt)))
      m.mayFail();
    return callHarmless(m, `console.${name}`, { returns: NOTHING_USEFUL, varies: true, converts: false }, call);
  };

const LOGS = "log info warn error debug trace group groupCollapsed".split(" ");

export const CONSOLE_NATIVES: Natives = under("console", Object.fromEntries(LOGS.map((name) => [name, log(name)])));
