// What the door must check for a proof to hold, from what its evaluation took to be injected.
import type { Door, Places } from "../../../runtime/receipt.js";
import type { Mark, Marked } from "../../ir/program.js";
import { ENTRY, type Injected } from "./holders.js";

const unlessEmpty = (places: Places | undefined): Places | undefined =>
  Object.keys(places ?? {}).length > 0 ? places : undefined;

export function doorOf(injected: Injected): { door?: Door; marks?: Marked[] } {
  const { holders, constants, classes, members, everyMember } = injected;
  const checks = {
    variables: unlessEmpty(holders.get(ENTRY)?.occupant.places),
    constants: unlessEmpty(constants),
    arguments: unlessEmpty(injected.arguments),
    classes: classes.size > 0 ? [...classes].sort() : undefined,
  };
  if (Object.values(checks).every((each) => each === undefined)) return {};

  const marks = [...injected.marks.values()].map((mark): Marked => ({ ...mark, readers: [] }));
  for (const { occupant, marks: own } of holders.values()) {
    const steps = Object.keys(occupant.places ?? {});
    // A `#private` field is read by the class that declares it, whose id ends the field's own.
    const isRead = (mark: Mark, step: string): boolean =>
      mark.kind === "function" || (step.startsWith("#") && step.includes(` ${mark.id.replace(/\d+$/, "")}`));
    marks.push(...own.map((mark) => ({ ...mark, readers: steps.filter((step) => isRead(mark, step)) })));
  }
  return { door: { ...checks, members: [...members].sort(), everyMember }, marks };
}
