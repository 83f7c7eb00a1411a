// Looks for a run that breaks an obligation by trying inputs, with no solver.
//
// It keeps each recipe that gets further, or makes some expression come out in a new way, and changes it a little:
// first to what its inputs were compared with, then by dice. Those that reach the claim's calls are also made longer.
import type { Script } from "../../evaluate/mode.js";
import { type Clue, Clues } from "./clues.js";
import { Dice } from "./dice.js";
import { type Course, grow, type Plan, STEPS, type Tried } from "./growth.js";
import { anyPick, picksFor, unvarying } from "./picks.js";
import { Inputs, type Pick, type Place, Places, type Recipe, REJECTS, type Rule } from "./recipe.js";

/** Long runs begin when no new clue is left, or after this much work. */
const BEFORE_LONG = 50_000;
/** They then get this many times the work of the short ones if the claim has a limit, and else as many times less. */
const LONG_SHARE = 3;
const MAX_IN_VAIN = 60;
const MAX_OPTIONS = 6;
const MAX_SHRINKS = 10;

export interface Played<T> extends Course {
  readonly found?: T;
  /** All that it took, with its check. */
  readonly work: number;
}

/** It calls `hasRun` before it checks the run. */
export type Player<T> = (script: Script, steps: number, inputs: Inputs, hasRun: () => void) => Played<T>;

/** With `isOnce`, only the first value there changes. */
type Change = readonly (readonly [Place, Pick, isOnce?: boolean])[];

const ruleOf = (pick: Pick, isOnce = false): Rule => (isOnce ? { odd: pick, when: "first" } : { usual: pick });
const isOfCall = ({ path }: Place): boolean => / (?:outcome|latency|repeats|key)$/.test(path);
const pickAt = ({ recipe }: Tried, place: Place): Pick => recipe.get(place)?.usual ?? place.usual ?? { value: 0 };
const rankOf = ({ isPossible, reach, breadth }: Tried): number =>
  Number(isPossible) * 3e6 + Math.min(reach, 2) * 1e6 + breadth;

export class Trials<T> {
  private readonly dice = new Dice();
  private readonly places = new Places();
  private readonly clues = new Clues(this.places);
  private readonly kept: Tried[] = [];
  private best: Tried | undefined;
  /** Stacks of recipes to try: with a change that is new, and with one that the best has not had. */
  private readonly fresh: Recipe[] = [];
  private again: Recipe[] = [];
  private readonly changes = new Map<string, Change>();
  private readonly work = { short: 0, long: 0 };
  private readonly grown = new Set<Tried>();
  private runsInVain = 0;
  private growing: Plan | undefined;
  private latestLong: Tried | undefined;

  constructor(private readonly play: Player<T>) {}

  /** Goes on until it has done this much work in all. */
  until(total: number): T | undefined {
    const { work } = this;
    while (work.short + work.long < total) {
      const long = this.isLongDue() ? this.nextLong() : undefined;
      if (!long && this.isStale()) break;
      const [recipe, allowed] = long ?? [this.next(), STEPS.short];
      const tried = this.run(recipe, allowed);
      work[long ? "long" : "short"] += tried.work;
      if (tried.found) return long ? tried.found : this.shrunk(recipe, tried.found);
      if (long) this.latestLong = tried;
      else this.consider(tried);
    }
    return undefined;
  }

  private run(recipe: Recipe, allowed: number): Tried & Played<T> {
    const { clues } = this;
    const inputs = new Inputs(recipe, this.places, allowed);
    const [call, choice] = [inputs.call.bind(inputs), inputs.choice.bind(inputs)];
    const played = this.play({ call, choice, watch: clues.watcher(inputs) }, allowed, inputs, () => clues.hasRun());
    const used = [...inputs.uses.keys()];
    const places = used.filter((place) => clues.read.has(place) || isOfCall(place));
    const idle = used.filter((place) => place.kind === "length" && !clues.read.has(place));
    return {
      ...played,
      work: played.work + inputs.size,
      recipe,
      allowed,
      places,
      idle,
      breadth: clues.breadth,
      bound: clues.bound,
    };
  }

  /** Dice have found nothing new for a good while. */
  private isStale(): boolean {
    const isPlanned = this.fresh.length + this.again.length > 0;
    return !isPlanned && this.runsInVain > MAX_IN_VAIN;
  }

  private isLongDue(): boolean {
    const { short, long } = this.work;
    if (this.isStale()) return true;
    if (short >= BEFORE_LONG) return long < (this.best!.spent === undefined ? 1 / LONG_SHARE : LONG_SHARE) * short;
    return this.fresh.length === 0 && long < short;
  }

  private nextLong(): [Recipe, number] | undefined {
    const next = this.growing?.next(this.latestLong!).value;
    if (next) return next;
    const { best, grown, work } = this;
    const rest = this.kept.filter((each) => each.reach > 0 && !grown.has(each));
    const from = !grown.has(best!) ? best : work.long < work.short ? this.dice.pick(rest) : undefined;
    if (!from?.isPossible || (from.reach === 0 && this.again.length > 0)) return undefined;
    grown.add(from);
    this.growing = grow(from);
    return this.growing.next().value!;
  }

  private consider(tried: Tried): void {
    const spendsMore = tried.isPossible && (tried.spent ?? 0) > 4 * (this.best?.spent ?? Infinity);
    const isBest = !this.best || rankOf(tried) > rankOf(this.best) || spendsMore;
    this.runsInVain += Number(this.fresh.length + this.again.length === 0);
    if (!isBest && !this.clues.isNovel) return;
    this.runsInVain = 0;
    this.kept.push(tried);
    if (isBest) [this.best, this.again] = [tried, []];
    const own = new Map(
      this.changesTo(tried).map((change) => [JSON.stringify(change.map(([{ id }, ...rest]) => [id, ...rest])), change]),
    );
    for (const [key, change] of [...own].reverse()) {
      const recipe = new Map([
        ...tried.recipe,
        ...change.map(([place, pick, isOnce]) => [place, ruleOf(pick, isOnce)] as const),
      ]);
      if (!this.changes.has(key) || !tried.isPossible) this.fresh.push(recipe);
      else if (isBest) this.again.push(recipe);
      this.changes.set(key, change);
    }
  }

  /** The likeliest come first. */
  private changesTo(tried: Tried): Change[] {
    const { clues, dice } = this;
    const words = [...clues.words];
    const suggested = (clue: Clue): Change[] => {
      const picks = picksFor(clue, pickAt(tried, clue.place), words, dice).map((pick): Change => [[clue.place, pick]]);
      const parts = clue.keyParts?.filter(({ kind }) => kind === "text" || kind === "number") ?? [];
      return parts.length > 0 ? [parts.map((place) => [place, unvarying(pickAt(tried, place))]), ...picks] : picks;
    };
    const isNew = (change: Change): boolean =>
      change.some(([place, pick, isOnce]) => isOnce ?? JSON.stringify(pick) !== JSON.stringify(pickAt(tried, place)));
    if (!tried.isPossible) return clues.ofEnsures().flatMap(suggested).filter(isNew);
    const optionsAt = (place: Place): Change[] =>
      place.path.endsWith(" outcome")
        ? [[[place, REJECTS]], [[place, REJECTS, true]]]
        : Array.from({ length: Math.min(place.options!, MAX_OPTIONS) }, (_, value) => [[place, { value }]]);
    const options = tried.places.filter(({ kind, path }) => kind === "option" && !path.endsWith(" latency"));
    const [oneWay, others] = clues.ofRun();
    const isTested = (place: Place): boolean => place.options! < 4 || oneWay.some((clue) => clue.place === place);
    const empty = tried.places.filter(({ kind }) => kind === "length").map((place): Change => [[place, { value: 0 }]]);
    return [
      ...options.filter(isTested).reverse().flatMap(optionsAt),
      ...oneWay.flatMap(suggested),
      ...empty,
      ...others.filter(({ keyParts }) => keyParts).flatMap(suggested),
    ].filter(isNew);
  }

  private next(): Recipe {
    const { dice, kept, best } = this;
    if (!best) return new Map();
    const planned = this.fresh.pop() ?? (dice.oneIn(4) ? undefined : this.again.pop());
    if (planned) return planned;
    // The later ones got further.
    const from = dice.oneIn(2) ? best : kept[Math.max(dice.below(kept.length), dice.below(kept.length))]!;
    let { recipe } = from;
    for (let count = 1 + dice.below(3); count > 0; count--) recipe = this.mutated(recipe, from);
    return recipe;
  }

  private mutated(recipe: Recipe, from: Tried): Recipe {
    const { dice, clues } = this;
    const place = dice.pick(from.places);
    if (!place) return recipe;
    const anyChange = (): Change => [
      [place, anyPick(place, pickAt(from, place), [...clues.words], [...clues.numbers], dice)],
    ];
    const change = (dice.oneIn(2) && dice.pick([...this.changes.values()])) || anyChange();
    const when = dice.pick([undefined, undefined, undefined, "first", "after", "every"] as const);
    const count = when === "every" ? 2 : 1 + dice.below(2);
    const rules = change.map(
      ([at, pick]) => [at, when ? { usual: recipe.get(at)?.usual, odd: pick, when, count } : { usual: pick }] as const,
    );
    return new Map([...recipe, ...rules]);
  }

  /** The same fault with fewer rules, for a run that is easier to read. */
  private shrunk(recipe: Recipe, found: T): T {
    for (const place of recipe.size > 1 ? [...recipe.keys()].slice(0, MAX_SHRINKS) : []) {
      const fewer = new Map([...recipe].filter(([other]) => other !== place));
      const simpler = this.run(fewer, STEPS.short).found;
      if (simpler) [recipe, found] = [fewer, simpler];
    }
    return found;
  }
}
