// What the door must check of the variables and fields that a run reads and writes.
//
// Sound because whatever the index could not follow is either recorded here, or listed as an assumption.
import type { Occupant, Places } from "../../../runtime/receipt.js";
import type { Global } from "../../ir/program.js";
import { changeAnyOf } from "../data/memory.js";
import { PLACES } from "../data/weak-updates.js";
import { ENTRY } from "../injection/holders.js";
import { recorderFor } from "../injection/places.js";
import type { Machine } from "../machine.js";
import type { Value } from "../values/types.js";

/** For a global that is taken to be `inert`. */
export function relyOnData(m: Machine, global: Global): void {
  const { data, name, holder = ENTRY } = global;
  if (!data) return;
  const record = data.step && recorderFor(m, global.id, data.step, holder);
  if (record) record([{ kind: "data" }]);
  if (!data.isBelieved) return;
  m.assumptions.add(
    record
      ? `what is put in ${name} after a run has opened, or once it is large, is plain data`
      : `${name} holds plain data, as its type says`,
  );
}

/** For the `this` of a static entry. */
export function relyOnClass(m: Machine, { id, receiverOf: mark, holder = ENTRY }: Global): void {
  const record = mark && recorderFor(m, id, { kind: "variable", name: "this" }, holder);
  if (!record) return;
  record([{ kind: "class", id: mark.id }]);
  m.injected.marks.set(`class ${mark.id}`, mark);
}

/** For an assignment to a field of an object from before the run, which may be frozen, or be one of the arguments. */
export function assignField(m: Machine, global: Global, value: Value): void {
  const { key, perHolder, holder = ENTRY } = global;
  if (global.isExportedVariable) changeAnyOf(m, m.parameters, [[PLACES.anyName, value]]);
  if (key === undefined) return;
  const owner = perHolder === "field" ? m.injected.holders.get(holder) : undefined;
  changeAnyOf(m, m.parameters, [[key, value]]);
  if (m.refinements.flags.has("freezes")) m.mayFail();
  else if (owner && !owner.occupant.writes?.includes(key)) (owner.occupant.writes ??= []).push(key);
}

export function holdsData(places: Places | undefined): boolean {
  const isOrHolds = (occupant: Occupant): boolean => occupant.kind === "data" || holdsData(occupant.places);
  return Object.values(places ?? {}).some((occupants) => occupants.some(isOrHolds));
}
