// How much a proof says: what each obligation ranges over, which effects nothing constrains, and the warnings.
// None of this decides a verdict.
import type { Claim } from "../evaluate/effects/claims.js";
import type { Call, Effect } from "../evaluate/trace.js";
import { knownText } from "../evaluate/values/value.js";
import type { Span } from "../ir/nodes.js";
import { and, not } from "../smt/logic.js";
import type { Asker } from "./ask.js";
import type { Goal, Goals } from "./goals.js";
import type { Occurrence } from "./occurrences.js";
import { type Comparison, Probe, selectedBy } from "./probe.js";
import { placeOf } from "./problems.js";
import type { Obligation, Proof, ReachedEffect, Warning } from "./proof.js";
import { Reachability } from "./reachable.js";
import { preconditionSentence, sentenceOf } from "./sentences.js";
import { writesTo } from "./states.js";

const SAFETY: readonly Claim["kind"][] = ["every", "none", "distinct", "after", "notAfter", "atMost"];

const isAbsence = (claim: Claim): boolean =>
  claim.kind === "none" || "effects" in claim || (claim.kind === "atMost" && claim.limit <= 0);
const unique = <T>(items: readonly T[], keyOf: (item: T) => unknown = (item) => item): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];
const sitesOf = (calls: readonly Call[]): Span[] =>
  unique(
    calls.map(({ span }) => span),
    placeOf,
  );

/** Whether two effects may have been taken for each other, as `email.send` and `legacy.email.send` may. */
function areAlike(a: string, b: string): boolean {
  const [x, y] = [a, b].map((name) => name.toLowerCase().split(".").at(-1)!);
  return a !== b && (x!.includes(y!) || y!.includes(x!));
}

interface Reading {
  readonly calls: readonly Call[];
  readonly effects: readonly Effect[];
  readonly comparisons: readonly Comparison[];
  readonly trivial: boolean;
}

export class Survey {
  /** The calls that can happen. */
  readonly calls: readonly Call[];
  private readonly reachable: Reachability;
  private readonly readings = new Map<Claim, Reading>();

  constructor(
    private readonly goals: Goals,
    private readonly asker: Asker,
  ) {
    this.reachable = new Reachability(asker);
    this.calls = this.reachable.filter(
      goals.reader.calls.map(({ step }) => step),
      (call) => call,
    );
  }

  reaches(effect: Effect): boolean {
    return this.calls.some((call) => call.effect.name === effect.name);
  }

  private read(claim: Claim): Reading {
    const { reader } = this.goals;
    if (!this.readings.has(claim)) {
      const selections = "of" in claim ? [claim.of, ...("other" in claim ? [claim.other] : [])] : [];
      const all: Occurrence[] =
        "state" in claim ? writesTo(reader, claim.state) : selections.flatMap((of) => reader.select(of).occurrences);
      const own = this.reachable.filter(all, ({ point }) => point).map(({ call }) => call);
      const listed = (call: Call): boolean => selectedBy(claim).some(({ name }) => name === call.effect.name);
      const calls =
        claim.kind === "onlyEffects" ? this.calls : claim.kind === "unconstrained" ? this.calls.filter(listed) : own;
      const effects = unique(
        "state" in claim ? all.map(({ call }) => call.effect) : selectedBy(claim),
        ({ name }) => name,
      );
      const probe = new Probe(reader.run.m, claim, effects);
      this.readings.set(claim, {
        calls,
        effects,
        comparisons: probe.comparisons(this.asker),
        trivial: probe.isTrivial(this.asker),
      });
    }
    return this.readings.get(claim)!;
  }

  private readingsOf(goal: Goal): Reading[] {
    return goal.stated?.claims.map((claim) => this.read(claim)) ?? [];
  }

  describe(goal: Goal): Omit<Obligation, "verdict"> {
    const { kind, text, span, stated, effect } = goal;
    const { m } = this.goals.reader.run;
    const readings = this.readingsOf(goal);
    const derived = stated
      ? stated.claims.map((claim) => sentenceOf(m, claim)).join(". ")
      : preconditionSentence(m, effect!);
    const calls = stated
      ? readings.flatMap((reading) => reading.calls)
      : this.calls.filter((call) => call.effect.name === effect!.name);
    const effects = unique(
      (stated ? readings.flatMap((reading) => reading.effects) : [effect!]).map(({ name }) => name),
    );
    const quiet = readings
      .flatMap(({ comparisons }) => comparisons)
      .filter(({ identifier }) => identifier.resolves === "quiet");
    const intentOnly = unique(
      quiet.map(({ identifier }) => identifier.quiet ?? `A ${identifier.word} that does not exist is passed over.`),
    );
    return { kind, text, span, says: stated?.says ?? derived, derived, effects, sites: sitesOf(calls), intentOnly };
  }

  private get guarantees(): Goal[] {
    return this.goals.goals.filter(({ kind }) => kind === "guarantee");
  }

  private coverage(effect: Effect, counting: (claim: Claim) => boolean): ReachedEffect["coverage"] {
    const claims = this.guarantees.flatMap(({ stated }) => stated!.claims).filter(counting);
    const covers = claims.flatMap((claim) => {
      if ("state" in claim) return this.read(claim).effects.some(({ name }) => name === effect.name) ? ["full"] : [];
      const sources =
        "of" in claim && SAFETY.includes(claim.kind)
          ? claim.of.filter((source) => source.effect.name === effect.name)
          : [];
      return sources.map(({ stages }) => (stages.some(({ op }) => op === "where") ? "partial" : "full"));
    });
    return covers.includes("full") ? "full" : covers.length > 0 ? "partial" : "none";
  }

  private get reached(): Effect[] {
    return unique(
      this.calls.map(({ effect }) => effect),
      ({ name }) => name,
    ).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  effects(): ReachedEffect[] {
    return this.reached.map((effect) => {
      const { name, params, benign } = effect;
      // A claim that holds of any program bounds nothing.
      const coverage = this.coverage(effect, (claim) => !this.read(claim).trivial);
      return { name, params, benign, coverage, sites: sitesOf(this.calls.filter((call) => call.effect.name === name)) };
    });
  }

  warnings(): Warning[] {
    const claims = this.guarantees.flatMap(({ stated }) => stated!.claims);
    const waived = claims.flatMap((claim) =>
      claim.kind === "unconstrained" ? claim.effects.map(({ name }) => name) : [],
    );
    const loose = this.reached.filter(
      (effect) => !effect.benign && !waived.includes(effect.name) && this.coverage(effect, () => true) === "none",
    );
    const siteOf = (effect: Effect): Span => this.calls.find((call) => call.effect.name === effect.name)!.span;

    const stated = this.guarantees.flatMap((goal): Warning[] => {
      const { text, span } = goal;
      const readings = this.readingsOf(goal);
      if (readings.every(({ trivial }) => trivial)) {
        return [
          {
            kind: "trivial",
            span,
            message: `${text} would hold of any program at all. Tighten it, or say \`unconstrained(...)\`.`,
          },
        ];
      }
      if (readings.some(({ calls }) => calls.length > 0) || goal.stated!.claims.every(isAbsence)) return [];
      const own = unique(readings.flatMap(({ effects }) => effects.map(({ name }) => name)));
      const other = loose.find(({ name }) => own.some((each) => areAlike(each, name)));
      const hint = other
        ? `The entry calls ${other.name}, which nothing constrains: is this the wrong layer's contract?`
        : "Remove it, or check that it is the one you meant.";
      return [
        {
          kind: "idle",
          span,
          message: `${text} ranges over no call${own.length > 0 ? ` of ${own.join(" or ")}` : ""} that the entry can make. ${hint}`,
        },
      ];
    });
    const unconstrained = loose.map((effect): Warning => {
      const message = `Nothing is promised about ${effect.name}. State a contract over it, or say so with \`unconstrained(...)\`.`;
      return { kind: "unconstrained", message, span: siteOf(effect) };
    });
    const recommended = this.reached.flatMap((effect) => {
      const suggested = this.goals.effects.get(effect.name)!.policies.flatMap((policy) => policy.recommended);
      const missing = suggested.filter(({ name }) => !this.guarantees.some((goal) => goal.stated!.use.name === name));
      return missing.map(({ name }): Warning => ({
        kind: "recommended",
        span: siteOf(effect),
        message: `The layer of ${effect.name} recommends stating ${name}.`,
      }));
    });
    return [...stated, ...unconstrained, ...recommended];
  }

  /** The identifiers that guarantees compare with, and those of calls that every run which returns makes. */
  preflight(): Proof["preflight"] {
    const { reader } = this.goals;
    const { returns } = reader.run;
    const compared = this.guarantees
      .flatMap((goal) => this.readingsOf(goal).flatMap(({ comparisons }) => comparisons))
      .flatMap(({ effect, identifier, constants }) => constants.map((id) => ({ effect, identifier, id })));
    const passed = this.calls.flatMap((call) =>
      call.effect.identifiers.flatMap((identifier) => {
        const id =
          call.scope.length > 0 || identifier.resolves !== "known"
            ? undefined
            : knownText(reader.apply(identifier.of, { point: call, values: call.args }).value);
        const certain =
          id !== undefined &&
          (call.path.term.op === "const" ||
            returns.path?.descendsFrom(call.path) ||
            this.asker.quickly(and(returns.reached, not(call.path.term))).is === "unsat");
        return certain ? [{ effect: call.effect, identifier, id }] : [];
      }),
    );
    const resolvable = [...compared, ...passed].filter(({ identifier }) => identifier.resolves === "known");
    return unique(
      resolvable.map(({ effect, identifier, id }) => ({ effect: effect.name, word: identifier.word, id })),
      (each) => JSON.stringify(each),
    );
  }
}
