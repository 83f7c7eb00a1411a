// What the code that started a task sees of the task's writes.
//
// The task has been evaluated to its end, but its caller goes on from its first `await`. Sound because each place that
// it wrote after an `await` gets back an earlier value, and is raced: `interleave` adds all that was written since.
import { FALSE } from "../../smt/term.js";
import { ESCAPE } from "../data/races.js";
import { PLACES } from "../data/weak-updates.js";
import type { Machine } from "../machine.js";
import { nameOf, ownProperty } from "../values/tables.js";
import type { Address, Key, RecordObject } from "../values/types.js";
import { UNSET } from "../values/value.js";
import type { Heap } from "./heap.js";

function rewindRecord(record: RecordObject, earlier: RecordObject, keys: readonly Key[]): RecordObject {
  if (keys.includes(PLACES.anyName)) return { ...record, props: earlier.props, more: earlier.more };
  const restored = keys.map((key) => [key, ownProperty(earlier, nameOf(key))] as const);
  return { ...record, props: new Map([...record.props, ...restored]) };
}

/** Without its exact copies, a region shows each object as it first was, or with any write since. */
function rewindRegion(m: Machine, region: Address): void {
  for (const address of m.copies.get(region)?.values() ?? []) {
    const object = m.state.heap.get(address);
    if (object?.copy) m.put(address, { ...object, copy: { of: object.copy.of, when: FALSE } });
  }
}

/** Takes back the writes to `places` of one object. `before` is the heap on which the task began. */
export function rewind(m: Machine, address: Address, places: Iterable<Key>, before: Heap): void {
  const keys = [...places].filter((key) => key !== ESCAPE);
  const object = address < 0 ? undefined : m.state.heap.get(address);
  if (!object || keys.length === 0) return;
  if (object.kind === "region") return rewindRegion(m, address);
  const earlier = before.get(address) ?? m.raced.get(address);
  // Until it is known to be raced, the pass only refines. An unset variable gets every value by a write.
  if (!earlier || (earlier.kind === "cell" && earlier.value === UNSET && !before.get(address))) return;
  if (object.kind === "record") m.put(address, rewindRecord(object, earlier as RecordObject, keys));
  else m.put(address, { ...earlier, identity: object.identity, escaped: object.escaped });
}
