// The parts of Node's own modules that only compute. Like harmless.ts, this is an allowlist.
import { not } from "../../smt/logic.js";
import { escape } from "../data/escape.js";
import { isPrimitive, isTruthy } from "../language/convert.js";
import { inspect } from "../language/hooks.js";
import { elementsOf } from "../values/lists.js";
import { BOOLEAN, STRING } from "../values/shapes.js";
import { UNDEFINED } from "../values/value.js";
import { callHarmless, each, type Harmless, harmless, instance, WHOLE } from "./harmless.js";
import { type Native, type Natives, under } from "./native.js";

const giving = (returns: Harmless["returns"]): Harmless => ({ returns, throws: true, varies: true });

const PATH = {
  ...each("basename dirname extname join normalize relative resolve", giving(STRING)),
  isAbsolute: giving(BOOLEAN),
};

/** Given a callback, it is asynchronous. */
const synchronous =
  (name: string, spec: Harmless): Native =>
  (m, call) =>
    elementsOf(call.args)
      .flat()
      .some(({ alt }) => !isPrimitive(alt))
      ? m.refuse(`\`${name}\` with something other than numbers`, "Use its result instead of a callback.")
      : callHarmless(m, name, spec, call);

const assert: Native = (m, { arg }) => {
  m.branch(not(isTruthy(m, arg(0))), () => {
    inspect(m, [arg(1)]);
    // An Error given as the message is what is thrown.
    escape(m, arg(1));
    m.fail();
  });
  return UNDEFINED;
};

export const NODE_NATIVES: Natives = {
  ...harmless({
    ...under("node:path", PATH),
    ...under("node:path.posix", PATH),
    ...each("node:util.format node:crypto.randomUUID", giving(STRING)),
    ...each("node:crypto.createHash node:crypto.createHmac", giving(instance("Hash"))),
    ...each("Buffer.alloc Buffer.concat", giving(instance("Uint8Array"))),
    "Buffer.byteLength": giving(WHOLE),
    "Buffer.isBuffer": giving(BOOLEAN),
  }),
  "node:crypto.randomInt": synchronous("randomInt", giving(WHOLE)),
  "node:crypto.randomBytes": synchronous("randomBytes", giving(instance("Uint8Array"))),
  "node:assert": assert,
  "node:assert.ok": assert,
};
