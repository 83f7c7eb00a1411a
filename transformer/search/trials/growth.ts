// Makes a run longer, for a limit that only many calls can pass.
import type { Pick, Place, Recipe } from "./recipe.js";

/** The steps of a short run, and of the longest. */
export const STEPS = { short: 4000, long: 300_000 };
const LENGTHS = [9, 33, 129];
/** The first list is made this long even if that brings no more calls. */
const PATIENCE = 129;

/** How a run went. */
export interface Course {
  readonly steps: number;
  /** How many values the claim ranged over; and if it has a limit, how much of that they used. */
  readonly reach: number;
  readonly spent?: number;
  /** Every result met its `ensures`. */
  readonly isPossible: boolean;
}

/** One run of a recipe. */
export interface Tried extends Course {
  readonly recipe: Recipe;
  readonly allowed: number;
  /** How many expressions it evaluated. */
  readonly breadth: number;
  /** The places that it read, and the lists that it did not. */
  readonly places: readonly Place[];
  readonly idle: readonly Place[];
  /** The bound that an `ensures` found a number to be over. */
  readonly bound?: Pick;
}

/** It yields each run that it wants, and is told how that went. */
export type Plan<R = void> = Generator<[recipe: Recipe, allowed: number], R, Tried>;

const withPick = (recipe: Recipe, place: Place, usual: Pick): Recipe => new Map(recipe).set(place, { usual });

const isCut = ({ steps, allowed }: Tried): boolean => steps > allowed;
const isFurther = (next: Tried, than: Tried): boolean =>
  next.isPossible && (next.spent ?? next.reach) > (than.spent ?? than.reach);
/** How many times as long the run has to be to pass the limit, if it goes on as it began. */
const shortfall = ({ spent }: Tried): number => (spent ? 1.1 / spent : Infinity);

/** Such as whether there is another page. */
const isSwitch = ({ options = Infinity, path }: Place): boolean =>
  options < 4 && !/\[\]| (?:latency|outcome|repeats)$/.test(path);

export function* grow(from: Tried): Plan {
  const lists = from.places.filter(({ kind, path }) => kind === "length" && path !== "arguments");
  let { recipe } = from;
  for (const place of from.idle) recipe = withPick(recipe, place, { value: 0 });
  // Without a rule, later calls give empty lists.
  for (const place of lists) if (!recipe.has(place)) recipe = withPick(recipe, place, place.usual!);
  const allowed = Math.max(STEPS.short, 3 * from.steps);
  let longest = yield [recipe, allowed];
  for (const place of longest.spent === undefined ? [] : from.places.filter(isSwitch)) {
    for (let value = 0; value < 2 && !isCut(longest); value++) {
      const next = yield [withPick(longest.recipe, place, { value }), allowed];
      if (isFurther(next, longest)) longest = next;
    }
  }
  const start = longest;
  // The outermost lists grow together, since one may name what is in another.
  const inner = lists.filter(({ path }) => path.includes("[]"));
  for (const [i, places] of [
    lists.filter((place) => !inner.includes(place)),
    ...inner.map((place) => [place]),
  ].entries()) {
    if (places.length > 0)
      longest = yield* lengthen(longest, places, longest !== start ? 0 : i === 0 ? PATIENCE : LENGTHS[1]!);
    const needed = longest.steps * shortfall(longest);
    if (isCut(longest) && needed <= STEPS.long) return void (yield [longest.recipe, needed]);
  }
}

function* lengthen(from: Tried, places: readonly Place[], patience: number): Plan<Tried> {
  const having = (length: Pick): Recipe => places.reduce((so, place) => withPick(so, place, length), from.recipe);
  let [longest, latest, previous] = [from, from, 2];
  for (let length: number | undefined = LENGTHS[0]; length;) {
    const allowed: number = Math.min(STEPS.long, Math.max(from.allowed, (latest.steps * length) / previous));
    latest = yield [having({ value: length }), allowed];
    // If it is too long for an `ensures`, that has compared it with the most that it can be.
    const { isPossible, bound } = latest;
    if (!isPossible && bound) latest = yield [having(bound), allowed];
    const hasGrown = isFurther(latest, longest);
    if (hasGrown) longest = latest;
    if (!isPossible || isCut(latest) || (!hasGrown && length >= patience)) break;
    previous = length;
    const isInReach = hasGrown && latest.steps * shortfall(latest) <= STEPS.long;
    length = isInReach ? Math.ceil(length * Math.max(2, shortfall(latest))) : LENGTHS.find((each) => each > previous);
  }
  return longest;
}
