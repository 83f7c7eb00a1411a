// A value from code that is not read may be a string or an array, so `lib.bold` may be a built-in method. That is no
// reason to refuse it.
//
// Sound because no method of a primitive or an array can do more than code that is not read is taken to.
import { callUnread, escapedValue } from "../data/escape.js";
import { isEscaped } from "../door/uses.js";
import { isPrimitive } from "../language/convert.js";
import type { Machine } from "../machine.js";
import { locate, stepsOfKind } from "../trace.js";
import type { List, Value } from "../values/types.js";
import { flatMap, only } from "../values/value.js";

/** Whether it comes from code that is not read, or else is a primitive. */
export const isUnread = (value: Value): boolean =>
  value.some(({ alt }) => isEscaped(alt)) && value.every(({ alt }) => isEscaped(alt) || isPrimitive(alt));

/** A property of such a value. */
export const asUnread = (m: Machine, property: Value): Value =>
  flatMap(property, (alt) => (alt.kind === "builtin" || alt.kind === "inherited" ? escapedValue(m) : only(alt)));

/** A call of a method of such a value: `modelled`, unless the model refuses it. */
export function callOrUnread(m: Machine, receiver: Value, args: List, modelled: () => Value): Value {
  const { span } = m;
  const [undo, start] = [m.checkpoint(), m.trace.length];
  const result = modelled();
  if (!stepsOfKind(locate(m.trace.slice(start)), "gap").some(({ step }) => step.span === span)) return result;
  undo();
  return callUnread(m, receiver, m.newList(args));
}
