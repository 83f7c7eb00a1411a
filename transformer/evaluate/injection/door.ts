// What the door must check for a proof to hold, from what its evaluation took to be injected.
import type { Door, Places } from "../../../runtime/receipt.js";
import type { GlobalId } from "../../ir/nodes.js";
import type { Mark, Marked } from "../../ir/program.js";
import { untypedIn } from "../door/looked.js";
import { holdsData } from "../door/state.js";
import { vocabularyOf } from "../door/vocabulary.js";
import { beforeAnyRun } from "../language/loading.js";
import { type Machine, REGIONS } from "../machine.js";
import { contentsOf } from "../values/objects.js";
import { UNDEFINED } from "../values/value.js";
import { ENTRY, heldId, templateOf } from "./holders.js";

const unlessEmpty = (places: Places | undefined): Places | undefined =>
  Object.keys(places ?? {}).length > 0 ? places : undefined;

/** Has the door check what only code that evaluation never came to uses: `globals`, and members of these `names`. */
export function coverAlso(m: Machine, globals: ReadonlySet<GlobalId>, names: ReadonlySet<string | undefined>): void {
  const { holders, members } = m.injected;
  for (const name of names) if (name !== undefined && !name.startsWith("\0")) members.add(name);
  if (names.has(undefined)) m.injected.everyMember = true;
  const met = new Set([...m.globals.keys()].map(templateOf));
  if ([...globals].every((id) => met.has(id))) return;

  beforeAnyRun(m, () => {
    const read = (id: GlobalId): unknown => globals.has(templateOf(id)) && m.semantics.readGlobal(m, id);
    for (const id of globals) if (!m.program.global(id).perHolder) read(id);
    // Each read may add holders, which this loop then comes to.
    for (const [key, { sees = [], value = [] }] of holders) {
      for (const { id } of sees) read(key === ENTRY ? id : heldId(id, key));
      const objects = value.flatMap(({ alt }) => (alt.kind === "ref" ? contentsOf(m.peek(alt.address)!) : []));
      for (const { alt } of objects.flat()) if (alt.kind === "field") read(alt.global);
    }
    return UNDEFINED;
  });
}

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
