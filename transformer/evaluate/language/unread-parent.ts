// Classes that extend one of `effectFree` code.
//
// Sound because whatever such a parent has may be a getter, a setter or a method that keeps the object: an object is
// handed over to it as it is made, and whenever a lookup gets as far as the parent.
import type { Machine } from "../machine.js";
import type { Plain, RecordObject } from "../values/types.js";

/** Ends the prototype chain of such a class, and of its instances. */
export const UNREAD_PARENT: Plain = { kind: "builtin", name: "<unread>" };

export const isUnreadParent = (proto: Plain): boolean => proto.kind === "builtin" && proto.name === "<unread>";

export function extendsUnread(m: Machine, { proto }: Pick<RecordObject, "proto">): boolean {
  return proto.kind === "ref" ? extendsUnread(m, m.peek(proto.address) as RecordObject) : isUnreadParent(proto);
}
