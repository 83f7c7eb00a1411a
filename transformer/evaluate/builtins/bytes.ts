// Making bytes from something else. Given an ArrayBuffer, the result is a view: it shares that memory with every
// other view of it.
//
// Sound because a result that may be a view is only lent. It is in the frozen region, where ./instances.ts takes no
// two reads to agree, and a write is refused.
import { not } from "../../smt/logic.js";
import { resolve } from "../data/memory.js";
import { unknown } from "../data/unknown.js";
import { isPrimitive } from "../language/convert.js";
import { isTypedArray } from "../language/instance-members.js";
import { type Machine, REGIONS } from "../machine.js";
import type { Alt, Value } from "../values/types.js";
import { merge, when } from "../values/value.js";
import { isList } from "./arrays.js";
import { callHarmless, instance } from "./harmless.js";
import type { Native, Natives } from "./native.js";

const BYTES = instance("Uint8Array");

const isCopied = (m: Machine, alt: Alt): boolean =>
  isPrimitive(alt) ||
  (alt.kind === "data" && alt.shape.kind === "instance" && isTypedArray(alt.shape.name)) ||
  isList(m, alt);

const refuseView = (m: Machine): Value =>
  m.refuse(
    "a view of what may be the `buffer` of other bytes, which may hold other code's too",
    "Use those bytes themselves, or copy them with `Buffer.concat([bytes])`.",
  );

const bytesFrom =
  (name: string): Native =>
  (m, call) => {
    const copies = when(resolve(m, call.arg(0)), (alt) => isCopied(m, alt));
    if (m.refinements.flags.has("takesMemory")) m.branch(not(copies), () => refuseView(m));
    const copy = callHarmless(m, name, { returns: BYTES, throws: true, varies: true, iterates: true }, call);
    return merge(copies, copy, unknown(BYTES, m.handle(), REGIONS.frozen));
  };

export const BYTE_NATIVES: Natives = {
  "new Uint8Array": bytesFrom("new Uint8Array"),
  "Buffer.from": bytesFrom("Buffer.from"),
};
