// The ids of globals that belong to another global.
import type { GlobalId } from "./nodes.js";

export function staticFieldId(owner: GlobalId, key: string): GlobalId {
  return `${owner}::${key}`;
}

/** The declaration of an instance field. It stands for no object's field; `fieldId` does. */
export function declaredFieldId(owner: GlobalId, key: string): GlobalId {
  return `${owner}::prototype::${key}`;
}

/** The `this` that a class's methods are entered with. */
export function receiverId(owner: GlobalId, isStatic: boolean): GlobalId {
  return `${owner}::${isStatic ? "@static" : "@this"}`;
}

export function parseReceiverId(id: GlobalId): { owner: GlobalId; isStatic: boolean } | undefined {
  const [, owner, which] = /^(.*)::@(static|this)$/s.exec(id) ?? [];
  return owner === undefined ? undefined : { owner, isStatic: which === "static" };
}

/** An injected object whose class is exactly `owner`. */
export function instanceId(owner: GlobalId): GlobalId {
  return `${owner}::@instance`;
}

/** A field of an object that was made before the run. */
export function fieldId(instance: GlobalId, key: string): GlobalId {
  return `${instance}::@field::${key}`;
}

/** A global that lists the program's entries, so that a proof which reads them all is remembered as having done so. */
export const ENTRIES = "#@entries";
