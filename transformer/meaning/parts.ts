// The parts of an arbitrary call's arguments: for each path into them, the cases that a value there can be.
import { expand, view } from "../evaluate/data/unknown.js";
import { at } from "../evaluate/values/lists.js";
import type { Alt, Data, Value } from "../evaluate/values/types.js";
import { lt } from "../smt/arithmetic.js";
import { and } from "../smt/logic.js";
import { constant, type Term, TRUE } from "../smt/term.js";

/** How many steps are followed into an argument. An object below that is one part. */
export const MAX_STEPS = 6;
const MAX_PARTS = 500;

/** A position, then names of properties. `ANY` is any element of a list, or any other property. */
export type Steps = readonly (string | null)[];
export const ANY = null;

export interface Case {
  readonly when: Term;
  /** Without it, this is a value that is not looked into. */
  readonly alt?: Alt;
  /** It is the length of a list that lies within this many others. */
  readonly lengthAt?: number;
  /** Some call has no such part. */
  readonly isOptional?: boolean;
}

export interface Part {
  readonly steps: Steps;
  readonly cases: Case[];
}

interface Place {
  readonly steps: Steps;
  readonly when: Term;
  readonly lists: number;
  readonly isOptional: boolean;
}

const isNothing = ({ kind }: Alt): boolean => kind === "undefined" || kind === "null" || kind === "hole";

/** An element stands for all those of its list: it is at `indices[n]`, within n other lists. */
export function partsOf(args: readonly Value[], indices: readonly Term[]): Part[] {
  const parts = new Map<string, Part>();
  const add = (steps: Steps, one: Case): void => {
    const key = JSON.stringify(steps);
    if (!parts.get(key)?.cases.push(one)) parts.set(key, { steps, cases: [one] });
  };

  const visit = (value: Value, outer: Place): void => {
    const isUntyped = value.some(({ alt }) => alt.kind === "any");
    for (const { guard, alt } of expand(value)) {
      const place = { ...outer, when: and(outer.when, guard), isOptional: outer.isOptional || guard !== TRUE };
      const isFollowed = !isUntyped && place.steps.length < MAX_STEPS && parts.size < MAX_PARTS;
      if (alt.kind === "data" && isFollowed) open(alt, place);
      else if (!isNothing(alt)) add(place.steps, { when: place.when, alt, isOptional: place.isOptional });
    }
  };

  const open = (data: Data, place: Place): void => {
    const { shape } = data;
    const { steps, when, lists } = place;
    const object = shape.kind === "instance" ? undefined : view(data);
    if (object?.kind === "record" && shape.type?.kind === "object" && !shape.type.library) {
      for (const [key, value] of object.props) visit(value, { ...place, steps: [...steps, String(key)] });
      // Without an index signature, the body gets only the properties that are declared.
      if (shape.type.index) add([...steps, ANY], { when });
    } else if (object?.kind === "list" && shape.kind === "list") {
      const { list } = object;
      const element = (step: Steps[number], index: Term): Parameters<typeof visit> => [
        at(list, index),
        { ...place, steps: [...steps, step], when: and(when, lt(index, list.length)), lists: lists + 1 },
      ];
      for (const position of shape.items?.keys() ?? []) visit(...element(String(position), constant(position)));
      if (shape.element.length === 0) return;
      const [value, inside] = element(ANY, indices[lists]!);
      visit(value, inside);
      add([...steps, "length"], { when: inside.when, lengthAt: lists });
    } else add(steps, { when });
  };

  args.forEach((value, position) =>
    visit(value, { steps: [String(position)], when: TRUE, lists: 0, isOptional: false }),
  );
  return [...parts.values()];
}
