// How much a proof says: what each obligation ranges over, which effects nothing constrains, and the warnings.
// None of this can give a proof, and a call is only left out once the kernel has found it impossible.
import { selects } from "../../runtime/adopted/paths.js";
import type { Claim } from "../claims/claim.js";
import type { Goal, Goals } from "../claims/goals.js";
import { callsOf, effectsIn, sitesOf } from "../claims/receipt-terms.js";
import type { Call, Effect, Point } from "../evaluate/trace.js";
import type { Obligation, Proof, ReachedEffect, Warning } from "../kernel/proof.js";
import { Reachability } from "../search/reachability.js";
import type { Search } from "../search/search.js";
import { certainIdentifiers } from "./preflight.js";
import { type Comparison, Probe } from "./probe.js";
import { wordsOf } from "./words.js";

const unique = <T>(items: readonly T[], keyOf: (item: T) => unknown = (item) => item): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];
const nameOf = ({ name }: { name: string }): string => name;
const effectsOf = (calls: readonly Call[]): Effect[] =>
  unique(
    calls.map(({ effect }) => effect),
    nameOf,
  );

/** Whether two effects may have been taken for each other, as `email.send` and `legacy.email.send` may. */
function areAlike(a: string, b: string): boolean {
  const [x, y] = [a, b].map((name) => name.toLowerCase().split(".").at(-1)!);
  return a !== b && (x!.includes(y!) || y!.includes(x!));
}

/** What one claim ranges over in this entry, and what it says of any. */
interface Reading {
  readonly calls: readonly Call[];
  readonly effects: readonly Effect[];
  readonly comparisons: readonly Comparison[];
  readonly trivial: boolean;
}

export class Coverage {
  /** The calls that can happen. */
  private readonly calls: readonly Call[];
  private readonly reachable: Reachability;
  private readonly readings = new Map<Claim, Reading>();

  constructor(
    private readonly goals: Goals,
    private readonly search: Search,
  ) {
    const calls = goals.reader.calls.map(({ step }) => step);
    this.reachable = new Reachability(search, calls);
    this.calls = this.possible(calls, (call) => call);
  }

  private possible<T>(items: readonly T[], pointOf: (item: T) => Point): T[] {
    this.reachable.tryToRuleOut(items.map(pointOf));
    return items.filter((item) => !this.search.kernel.isImpossible(pointOf(item).path.term));
  }

  private callsOf(effect: Effect): Call[] {
    return callsOf(effect, this.calls);
  }

  private rangeOf(claim: Claim): Pick<Reading, "calls" | "effects"> {
    const selected = claim.range(this.goals.reader);
    const calls = this.possible(selected, ({ point }) => point).map(({ call }) => call);
    return {
      calls,
      effects: claim.state ? effectsOf(selected.map(({ call }) => call)) : unique(claim.effects, nameOf),
    };
  }

  private read(claim: Claim): Reading {
    if (!this.readings.has(claim)) {
      const range = this.rangeOf(claim);
      const probe = new Probe(this.goals.reader.m, claim, range.effects);
      this.readings.set(claim, {
        ...range,
        comparisons: probe.comparisons(this.search),
        // An entry that makes no call is spared the solver. Its guarantees are idle, or promise an absence.
        trivial: this.goals.reader.calls.length > 0 && probe.isTrivial(this.search),
      });
    }
    return this.readings.get(claim)!;
  }

  private readingsOf(goal: Goal): Reading[] {
    return goal.stated?.claims.map((claim) => this.read(claim)) ?? [];
  }

  describe(goal: Goal): Omit<Obligation, "verdict"> {
    const { kind, text, span, stated, effect } = goal;
    const readings = this.readingsOf(goal);
    const calls = stated ? readings.flatMap((reading) => reading.calls) : this.callsOf(effect!);
    const effects = unique((stated ? readings.flatMap((reading) => reading.effects) : [effect!]).map(nameOf));
    const quiet = readings
      .flatMap(({ comparisons }) => comparisons)
      .filter(({ identifier }) => identifier.resolves === "quiet");
    const intentOnly = unique(
      quiet.map(({ identifier }) => identifier.quiet ?? `A ${identifier.word} that does not exist is passed over.`),
    );
    return { kind, text, span, ...wordsOf(this.goals.reader.m, goal), effects, sites: sitesOf(calls), intentOnly };
  }

  private get guarantees(): Goal[] {
    return this.goals.goals.filter(({ kind }) => kind === "guarantee");
  }

  private coverage(effect: Effect, counting: (claim: Claim) => boolean): ReachedEffect["coverage"] {
    const claims = this.guarantees.flatMap(({ claims }) => claims).filter(counting);
    const covers = claims.flatMap((claim) => {
      if (claim.state) return this.read(claim).effects.some(({ name }) => name === effect.name) ? ["full"] : [];
      const sources = claim.bounds?.filter((source) => selects(source.effect, effect)) ?? [];
      return sources.map(({ stages }) => (stages.some(({ op }) => op === "where") ? "partial" : "full"));
    });
    return covers.includes("full") ? "full" : covers.length > 0 ? "partial" : "none";
  }

  private get reached(): Effect[] {
    return effectsIn(this.calls);
  }

  /** A claim that holds of any program bounds nothing. */
  of(effect: Effect): ReachedEffect["coverage"] {
    return this.coverage(effect, (claim) => !this.read(claim).trivial);
  }

  warnings(): Warning[] {
    const claims = this.guarantees.flatMap(({ claims }) => claims);
    const waived = claims.flatMap((claim) => claim.waives ?? []);
    const loose = this.reached.filter(
      (effect) =>
        !effect.benign && !waived.some((each) => selects(each, effect)) && this.coverage(effect, () => true) === "none",
    );
    return [
      ...this.guarantees.flatMap((goal) => this.trivial(goal) ?? this.idle(goal, loose) ?? []),
      ...loose.map((effect) => this.unconstrained(effect)),
      ...this.reached.flatMap((effect) => this.recommended(effect)),
    ];
  }

  private trivial(goal: Goal): Warning | undefined {
    if (!this.readingsOf(goal).every(({ trivial }) => trivial)) return undefined;
    const message = `${goal.text} would hold of any program at all. Tighten it, or say \`unconstrained(...)\`.`;
    return { kind: "trivial", message, span: goal.span };
  }

  private idle(goal: Goal, loose: readonly Effect[]): Warning | undefined {
    const readings = this.readingsOf(goal);
    if (readings.some(({ calls }) => calls.length > 0) || goal.claims.every(({ isAbsence }) => isAbsence))
      return undefined;
    const own = unique(readings.flatMap(({ effects }) => effects.map(nameOf)));
    const other = loose.find(({ name }) => own.some((each) => areAlike(each, name)));
    const call = own.length > 0 ? `call of ${own.join(" or ")}` : "call";
    const hint = other
      ? `The entry calls ${other.name}, which nothing constrains: is this the wrong layer's contract?`
      : "Remove it, or check that it is the one you meant.";
    return {
      kind: "idle",
      message: `${goal.text} ranges over no ${call} that the entry can make. ${hint}`,
      span: goal.span,
    };
  }

  private unconstrained(effect: Effect): Warning {
    const message = `Nothing is promised about ${effect.name}. State a contract over it, or say so with \`unconstrained(...)\`.`;
    return { kind: "unconstrained", message, span: this.callsOf(effect)[0]!.span };
  }

  private recommended(effect: Effect): Warning[] {
    const stated = this.guarantees.map((goal) => goal.stated!.use.name);
    const wanted = this.goals.effects.get(effect.name)!.policies.flatMap(({ recommended }) => recommended.map(nameOf));
    const { span } = this.callsOf(effect)[0]!;
    return unique(wanted)
      .filter((name) => !stated.includes(name))
      .map((name) => ({
        kind: "recommended",
        message: `The layer of ${effect.name} recommends stating ${name}.`,
        span,
      }));
  }

  /** The identifiers that guarantees compare with, and those that every run which returns passes to an effect. */
  preflight(): Proof["preflight"] {
    const compared = this.guarantees
      .flatMap((goal) => this.readingsOf(goal).flatMap(({ comparisons }) => comparisons))
      .filter(({ identifier }) => identifier.resolves === "known")
      .flatMap(({ effect, identifier, constants }) =>
        constants.map((id) => ({ effect: effect.name, word: identifier.word, id })),
      );
    return unique([...compared, ...certainIdentifiers(this.goals.reader, this.calls, this.search)], (each) =>
      JSON.stringify(each),
    );
  }
}
