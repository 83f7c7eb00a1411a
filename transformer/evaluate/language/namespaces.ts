// The object that holds a module's exports. Node gives it no prototype, and CommonJS and some bundlers the usual one.
import { unknown } from "../data/unknown.js";
import { type Machine, REGIONS } from "../machine.js";
import { BOOLEAN } from "../values/shapes.js";
import type { RecordObject, Value } from "../values/types.js";
import { literal, merge, only } from "../values/value.js";
import { refOf } from "./classes.js";
import { isTruthy } from "./convert.js";

/** `object` is a new record of the exports. */
export function asNamespace(m: Machine, object: Value, format: "esm" | "commonjs"): Value {
  const { address } = refOf(object);
  const made = m.peek(address) as RecordObject;
  const bare = m.allocate("namespace", { ...made, proto: { kind: "null" } });
  if (format === "commonjs") {
    const props = new Map([...made.props, ["__esModule", literal(true)]]);
    m.put(address, { ...made, props, hidden: ["__esModule"], unordered: true });
  }
  const isBare = isTruthy(m, unknown(BOOLEAN, m.handle(), REGIONS.frozen));
  return merge(isBare, only({ kind: "ref", address: bare }), object);
}
