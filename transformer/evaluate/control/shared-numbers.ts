// The numbers that other tasks may change at a pause, for the prover to look for an invariant over.
import type { Machine } from "../machine.js";
import type { Pause } from "../trace.js";
import { sole } from "../values/value.js";
import type { Heap } from "./heap.js";
import { slotsOf } from "./slots.js";

/** Only of objects made outside any loop, since each of those is one object for the whole run. */
export function numbersChangedSince(m: Machine, earlier: Heap): Pause["shared"] {
  return [...m.contested.keys()].flatMap((address) => {
    const [was, is] = [earlier.get(address), m.state.heap.get(address)];
    if (!was || !is || is.identity.args.length > 0 || is.escaped.value !== false) return [];
    const slots = slotsOf(was);
    return [...slotsOf(is).values()].flatMap(({ name, value, over }) => {
      const [before, after] = [sole(slots.get(name)?.value ?? []), sole(value)];
      const numeric = !over && before?.kind === "number" && after?.kind === "number";
      return numeric ? [{ name: `${address} ${String(name)}`, before, after }] : [];
    });
  });
}
