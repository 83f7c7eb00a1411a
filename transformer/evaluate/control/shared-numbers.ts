// The numbers that other tasks may change at a pause, for the prover to look for an invariant over.
//
// Sound because only a place that every pause makes arbitrary is offered. Any other may be out of date in a task that
// never reads it, so two pauses could disagree on its value.
import { FALSE, type Term } from "../../smt/term.js";
import { PLACES } from "../data/weak-updates.js";
import type { Machine } from "../machine.js";
import type { MaybeNum, Pause } from "../trace.js";
import type { Address, HeapObject, Key, Value } from "../values/types.js";
import { numeral } from "../values/value.js";
import type { Heap } from "./heap.js";
import { slotsOf } from "./slots.js";

export const placeName = (address: Address, slot: Key): string => `${address} ${String(slot)}`;

function numberIn(value: Value): MaybeNum {
  const [found] = value.flatMap(({ guard, alt }) => (alt.kind === "number" ? [{ is: guard, number: alt }] : []));
  return found ?? { is: FALSE, number: numeral(0) };
}

/** The places whose being raced makes a slot of the object arbitrary. */
function placesOf({ kind }: HeapObject, slot: Key): Key[] {
  if (kind === "record") return typeof slot === "string" ? [slot, PLACES.anyName] : [slot];
  if (kind === "cell") return [PLACES.variable];
  return kind === "list" ? [PLACES.elements] : kind === "table" ? [PLACES.keys] : [];
}

/** Only of objects made outside any loop, since each of those is one object for the whole run. */
export function numbersChangedSince(m: Machine, earlier: Heap, versions?: ReadonlyMap<Address, Term>): Pause["shared"] {
  return [...m.raced.keys()].flatMap((address) => {
    const [was, is] = [earlier.get(address), m.state.heap.get(address)];
    if (!was || !is || is.identity.args.length > 0 || is.escaped.value !== false) return [];
    const [slots, owner] = [slotsOf(was), versions?.get(address)];
    const { weakUpdates } = m.refinements.interference.get(is.site)!;
    return [...slotsOf(is).values()].flatMap(({ name, value, over }) => {
      if (!placesOf(is, name).some((place) => weakUpdates.has(place))) return [];
      const earlierValue = slots.get(name)?.value;
      // A value of unknown kind may be a number too.
      if (over || !earlierValue || earlierValue.some(({ alt }) => alt.kind === "any")) return [];
      const [before, after] = [numberIn(earlierValue), numberIn(value)];
      return [{ name: placeName(address, name), holder: address, before, after, owner }];
    });
  });
}
