// What the door must check for a proof to hold, from what its evaluation took to be injected.
import type { Door, Places } from "../../../runtime/receipt.js";
import type { Mark, Marked } from "../../ir/program.js";
import { untypedIn } from "../door/looked.js";
import { holdsData } from "../door/state.js";
import { vocabularyOf } from "../door/vocabulary.js";
import { type Machine, REGIONS } from "../machine.js";
import { ENTRY } from "./holders.js";

const unlessEmpty = (places: Places | undefined): Places | undefined =>
  Object.keys(places ?? {}).length > 0 ? places : undefined;

export function doorOf(m: Machine): { door?: Door; marks?: Marked[] } {
  const { injected } = m;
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
  // By every name in the code, so that this does not rest on which branches were taken for dead.
  const data = [checks.variables, checks.constants, checks.arguments].some(holdsData)
    ? untypedIn(m, [REGIONS.outside, REGIONS.shared], vocabularyOf(m).keys)
    : undefined;
  return { door: { ...checks, data, members: [...members].sort(), everyMember }, marks };
}
