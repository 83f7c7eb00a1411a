// The numbers that a loop carries, which invariants may be about.
//
// Sound because each is one function of the state, so its value at the end of a round is that at the start of the next.
import { ite } from "../../smt/logic.js";
import { constant, FALSE, ONE, type Term, ZERO } from "../../smt/term.js";
import { load } from "../data/memory.js";
import type { Machine } from "../machine.js";
import type { Quantity } from "../trace.js";
import type { Address, Key, Num, Value } from "../values/types.js";
import { chooseNumber, when } from "../values/value.js";
import { placeName } from "./shared-numbers.js";
import { type Slot, SLOTS } from "./slots.js";
import type { State } from "./state.js";
import type { Carried } from "./widen.js";

type Earlier = Record<"entry" | "head", State>;

export const flag = (holds: Term): Num => ({ nan: FALSE, real: ite(holds, ONE, ZERO) });

/** The ways to read a number off a value. */
const MEASURES: { role: Quantity["role"]; applies(value: Value): boolean; of(value: Value): Num }[] = [
  {
    role: "number",
    applies: (value) => value.some(({ alt }) => alt.kind === "number"),
    of: (value) =>
      value.reduce(
        (rest, { guard, alt }) => (alt.kind === "number" ? chooseNumber(guard, alt, rest) : rest),
        flag(FALSE),
      ),
  },
  {
    role: "flag",
    applies: (value) => value.some(({ alt }) => alt.kind === "boolean"),
    of: (value) => flag(when(value, (alt) => alt.kind === "boolean" && alt.term)),
  },
  {
    role: "flag",
    applies: (value) => value.length > 1,
    of: (value) => flag(when(value, (alt) => !["undefined", "null", "hole"].includes(alt.kind))),
  },
];

function labelsOf(m: Machine, { heap }: State, address: Address, name: Key): Quantity["labels"] {
  const [object, birth] = [heap.get(address), m.births.get(address)];
  if (object?.kind !== "record" || typeof name !== "string" || !birth) return undefined;
  const beside = [...object.props.values()].flat().flatMap(({ alt }) => (alt.kind === "string" ? [alt.term] : []));
  return { texts: [constant(name), ...beside], exist: birth.term };
}

function nameOf(m: Machine, address: Address, { name, role }: Slot): string {
  const holder = m.names.get(address) ?? "an object";
  if (role === "size") return `the size of ${holder}`;
  return typeof name === "string" ? `${holder}.${name}` : holder;
}

/** For a place that holds one list after another, as in `batch = []`: the length of whichever it holds. */
function lengthHeld(m: Machine, earlier: Earlier, { first, head, back, handle }: Carried, name: string): Quantity[] {
  if (head.over || !head.value.some(({ alt }) => alt.kind === "data" && alt.shape.kind === "list")) return [];
  // A list that has escaped by the next round is no longer seen as one, so its length would not carry over.
  if (head.value.some(({ alt }) => alt.kind === "any")) return [];
  const read = (rest: Term, { guard, alt }: Value[number]): Term => {
    const isObject = alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind === "list");
    const object = isObject ? load(m, alt) : undefined;
    return object?.kind === "list" ? ite(guard, object.list.length, rest) : rest;
  };
  const lengthIn = ({ heap }: State, { value }: Slot): Num => {
    const point = { ...m.here(), path: earlier.entry.path, heap };
    return { nan: FALSE, real: m.aside(point, "in an invariant", () => value.reduce(read, ZERO)).result };
  };
  const [entry, atHead] = [lengthIn(earlier.entry, first), lengthIn(earlier.head, head)];
  return [
    { name: `the size of ${name}`, entry, head: atHead, back: lengthIn(m.state, back), owner: handle, role: "size" },
  ];
}

/** For one slot of the object at `address`. The machine is at the end of the round. */
export function quantitiesOf(m: Machine, earlier: Earlier, address: Address, slot: Carried): Quantity[] {
  const { first, head, back, handle } = slot;
  if (head.list || head.role === "position" || head.name === SLOTS.escaped || head.name === SLOTS.exact) return [];
  const name = nameOf(m, address, head);
  const measured = MEASURES.filter((measure) => measure.applies(head.value)).map(({ role, of }): Quantity => ({
    name: role === "flag" ? `the flag for ${name}` : name,
    entry: of(first.value),
    head: of(head.value),
    back: of(back.value),
    owner: handle,
    role: head.role === "size" ? "size" : role,
    place: role === "number" ? placeName(address, head.name) : undefined,
    labels: labelsOf(m, earlier.entry, address, head.name),
  }));
  return [...measured, ...lengthHeld(m, earlier, slot, name)];
}
