// The formulas that one query may assume. Search chooses among them, and the kernel lets through no others.
//
// Sound because each is an instance of a fact of the trace, of an accepted lemma, or of a `forall`; or else of an
// induction hypothesis, for a round that begins no later than the one that is being checked.
import type { Loop } from "../evaluate/trace.js";
import { le, lt } from "../smt/arithmetic.js";
import { factAt, instanceAt } from "../smt/instances.js";
import { and, eq, implies, or } from "../smt/logic.js";
import { substitution } from "../smt/substitute.js";
import { constant, type Fact, type Sym, type Term, TRUE } from "../smt/term.js";
import type { Conclusion } from "./rules.js";

/** Conclusions by the symbol that they are about. */
export class Conclusions {
  private readonly bySymbol = new Map<Sym, Map<Fact, Conclusion>>();

  add(conclusions: readonly Conclusion[]): this {
    for (const each of conclusions)
      this.bySymbol.set(each.symbol, (this.bySymbol.get(each.symbol) ?? new Map()).set(each.fact, each));
    return this;
  }

  of(symbol: Sym): ReadonlyMap<Fact, Conclusion> | undefined {
    return this.bySymbol.get(symbol);
  }
}

/**
 * That the given rounds of `loop`, and of the loops around it, begin no later than the present round of `checked`.
 * Loops that are side by side go by their counters' ids. Any fixed order would do: it only has to be well founded.
 */
function beginsBy({ scope, counter }: Loop, rounds: readonly Term[], checked: Loop): Term {
  const [own, present] = [
    [...scope, counter],
    [...checked.scope, checked.counter],
  ] as const;
  const from = (i: number): Term => {
    const [a, b] = [own[i], present[i]];
    if (!a || !b || a !== b) return constant(!a || !b || a.id < b.id);
    const rest = from(i + 1);
    return rest === TRUE ? le(rounds[i]!, b) : or(lt(rounds[i]!, b), and(eq(rounds[i]!, b), rest));
  };
  return from(0);
}

export class Premises {
  private readonly given = new Set<Term>([TRUE]);

  /** `checked` is the loop whose round the query is about, if it checks invariants. */
  constructor(
    private readonly accepted: Conclusions,
    private readonly hypotheses?: Conclusions,
    private readonly checked?: Loop,
  ) {}

  factsOf(symbol: Sym): readonly Fact[] {
    const [accepted, assumed] = [this.accepted.of(symbol), this.hypotheses?.of(symbol)];
    return accepted || assumed
      ? [...symbol.facts, ...(accepted?.keys() ?? []), ...(assumed?.keys() ?? [])]
      : symbol.facts;
  }

  factAt(fact: Fact, application: Term): Term {
    const { symbol, args } = application;
    // The solver would round a fraction that is given for a counter, and the fact would not.
    if (!symbol || args.some(({ sort }, i) => sort === "Real" && symbol.domain[i] !== "Real")) return TRUE;
    if (this.accepted.of(symbol)?.has(fact) || symbol.facts.includes(fact)) return this.give(factAt(fact, application));
    const hypothesis = this.hypotheses?.of(symbol)?.get(fact);
    if (!hypothesis) return TRUE;
    const { of } = hypothesis;
    const isEarlier =
      of && this.checked ? beginsBy(of.loop, of.rounds.map(substitution(fact.params, args)), this.checked) : TRUE;
    return this.give(implies(isEarlier, factAt(fact, application)));
  }

  instanceAt(quantifier: Term, value: Term): Term {
    const fits = quantifier.op === "forall" && quantifier.args[0]!.sort === value.sort;
    return fits ? this.give(instanceAt(quantifier, value)) : TRUE;
  }

  /** Those of `formulas` that came from here. */
  among(formulas: readonly Term[]): Term[] {
    return formulas.filter((formula) => this.given.has(formula));
  }

  private give(formula: Term): Term {
    this.given.add(formula);
    return formula;
  }
}
