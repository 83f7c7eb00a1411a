// The parts of Node's own modules that need more than a row.
import { not } from "../../smt/logic.js";
import { ZERO } from "../../smt/term.js";
import { escape } from "../data/escape.js";
import { isPrimitive, isTruthy } from "../language/convert.js";
import { inspect } from "../language/hooks.js";
import type { Machine } from "../machine.js";
import { elementsOf } from "../values/lists.js";
import type { Shape, Value } from "../values/types.js";
import { literal, UNDEFINED } from "../values/value.js";
import { callHarmless, HARMLESS_NATIVES, instance, WHOLE } from "./harmless.js";
import type { Native, Natives } from "./native.js";

/** Given a callback, it is asynchronous. */
const synchronous =
  (name: string, returns: Shape): Native =>
  (m, call) =>
    elementsOf(call.args)
      .flat()
      .some(({ alt }) => !isPrimitive(alt))
      ? m.refuse(`\`${name}\` with something other than numbers`, "Use its result instead of a callback.")
      : callHarmless(m, name, { returns, throws: true, varies: true }, call);

const assert: Native = (m, { arg }) => {
  m.branch(not(isTruthy(m, arg(0))), () => {
    inspect(m, [arg(1)]);
    // An Error given as the message is what is thrown.
    escape(m, arg(1));
    m.fail();
  });
  return UNDEFINED;
};

/** In one run, each is another. */
function randomUUID(name: string): Natives {
  const next = (m: Machine): Value => literal(`00000000-0000-4000-8000-${String(m.nextAddress++).padStart(12, "0")}`);
  return {
    [name]: (m, call) => (m.mode.script && call.args.length === ZERO ? next(m) : HARMLESS_NATIVES[name]!(m, call)),
  };
}

export const NODE_NATIVES: Natives = {
  ...randomUUID("crypto.randomUUID"),
  ...randomUUID("node:crypto.randomUUID"),
  "node:crypto.randomInt": synchronous("randomInt", WHOLE),
  "node:crypto.randomBytes": synchronous("randomBytes", instance("Uint8Array")),
  "node:assert": assert,
  "node:assert.ok": assert,
};
