// Gathers the facts that a goal depends on, and replaces each `forall` by instances, so that a query has no
// quantifier and nothing that is irrelevant.
import type { Premises } from "../../kernel/premises.js";
import { type Fact, subterms, type Term, TRUE, walk } from "../../smt/term.js";
import { matchOf, type Pattern, patternsOf, regresses } from "./triggers.js";

/** Where facts come from, and which of them are wanted. */
export interface Source {
  readonly premises: Pick<Premises, "factsOf" | "factAt" | "instanceAt">;
  admits(fact: Fact): boolean;
}

interface Instantiation extends Source {
  readonly depth: 0 | 1;
}

/** By depth: how often instances may lead to more, and how many terms the facts may come to. */
const EFFORT = [
  { rounds: 2, terms: 1500 },
  { rounds: 4, terms: 3000 },
] as const;
/** Facts that mention ever newer applications of one symbol are followed this far. */
const MAX_APPLICATIONS = 200;

interface Quantifier {
  term: Term;
  patterns: Pattern[];
  tried: Set<Term>;
}

const isHandle = (term: Term): boolean =>
  term.op === "ite" ? isHandle(term.args[1]!) : term.symbol?.role === "handle";

/** Handles that may be equal, so that a pattern over one also matches the other. */
class Aliases {
  private readonly parent = new Map<Term, Term>();

  note(term: Term): void {
    const [a, b, c] = term.args as [Term, Term, Term];
    if (term.op === "eq" && isHandle(a)) this.unite(a, b);
    if (term.op === "ite" && isHandle(b)) for (const branch of [b, c]) this.unite(term, branch);
  }

  alike(a: Term, b: Term): boolean {
    if (this.find(a) === this.find(b)) return true;
    if (!isHandle(a)) return !isHandle(b) && a.sort === "Int";
    return a.symbol !== undefined && a.symbol === b.symbol && a.args.every((arg, i) => this.alike(arg, b.args[i]!));
  }

  private find(term: Term): Term {
    let root = term;
    for (let up = this.parent.get(root); up; up = this.parent.get(root)) root = up;
    return root;
  }

  private unite(a: Term, b: Term): void {
    const [rootA, rootB] = [this.find(a), this.find(b)];
    if (rootA !== rootB) this.parent.set(rootA, rootB);
  }
}

function append<K>(map: Map<K, Term[]>, at: K, term: Term): number {
  if (!map.has(at)) map.set(at, []);
  return map.get(at)!.push(term);
}

class Closure {
  readonly facts = new Set<Term>();
  private readonly seen = new Set<Term>();
  private readonly applications = new Map<unknown, Term[]>();
  /** The rounds of each loop that the query mentions, by the id of its counter. */
  private readonly rounds = new Map<unknown, Term[]>();
  private readonly quantifiers: Quantifier[] = [];
  private readonly aliases = new Aliases();

  /** `open` are the counters of the loops that the goals are inside. */
  constructor(
    private readonly options: Instantiation,
    private readonly open: readonly Term[],
    private readonly limit: number,
  ) {}

  /** Facts are taken in nearest first, so those that are left out matter least. */
  get full(): boolean {
    return this.seen.size > this.limit;
  }

  /** Takes in the terms, and the facts of every symbol that they lead to. */
  absorb(roots: readonly Term[]): void {
    const pending = [...roots];
    const enter = (term: Term): boolean => {
      if (this.seen.has(term)) return false;
      this.seen.add(term);
      if (term.op === "forall") this.quantifiers.push({ term, patterns: patternsOf(term), tried: new Set() });
      return term.op !== "forall";
    };
    for (const root of pending) {
      walk(root, enter, (term) => {
        this.aliases.note(term);
        if (term.op !== "apply") return;
        for (const fact of this.factsOf(term)) {
          this.facts.add(fact);
          pending.push(fact);
        }
      });
    }
  }

  private factsOf(application: Term): Term[] {
    const { symbol, args } = application;
    const { premises } = this.options;
    const count = append(this.applications, symbol, application);
    symbol!.scope.forEach((counter, i) => append(this.rounds, counter.id, args[i]!));
    const wanted = (fact: Fact): boolean =>
      (fact.depth ?? 0) <= this.options.depth &&
      !(fact.ofExit && this.open.includes(fact.closes!)) &&
      !regresses(application, fact) &&
      this.options.admits(fact);
    const facts = count > MAX_APPLICATIONS || this.full ? [] : premises.factsOf(symbol!).filter(wanted);
    return facts.map((fact) => premises.factAt(fact, application)).filter((fact) => fact !== TRUE);
  }

  /** Takes in new instances of the quantifiers seen so far. Says whether there were any. */
  instantiate(): boolean {
    const before = this.facts.size;
    for (const quantifier of [...this.quantifiers]) {
      for (const value of this.valuesFor(quantifier)) {
        if (this.full || quantifier.tried.has(value)) continue;
        quantifier.tried.add(value);
        const instance = this.options.premises.instanceAt(quantifier.term, value);
        if (instance === TRUE) continue;
        this.facts.add(instance);
        this.absorb([instance]);
      }
    }
    return this.facts.size > before;
  }

  private valuesFor({ term, patterns }: Quantifier): Term[] {
    // A fact that names an earlier round has said what happened in it.
    const own = new Set(
      patterns.flatMap(({ application: { symbol } }) => (symbol!.scope.length > 0 && !symbol!.role ? [symbol] : [])),
    );
    // An index that one of its own instances named would only lead to another.
    const isOwn = (value: Term): boolean =>
      own.size > 0 && [...subterms([value])].some(({ symbol }) => own.has(symbol));
    const values = (this.rounds.get(term.value) ?? []).filter((round) => round.symbol?.roundOf?.id !== term.value);

    for (const pattern of patterns) {
      const { application, index } = pattern;
      for (const found of this.applications.get(application.symbol) ?? []) {
        const fits = found.args.every((arg, i) => i === index || this.aliases.alike(arg, application.args[i]!));
        if (fits && !isOwn(found.args[index]!)) values.push(matchOf(pattern, found));
      }
    }
    // What the round under scrutiny goes on to do is seldom relevant to it.
    return [...term.args.slice(2), ...values.filter((value) => value.id !== term.value)];
  }
}

/** Premises about what `goals` mention. */
export function factsFor(goals: readonly Term[], options: Instantiation): Term[] {
  const { rounds, terms } = EFFORT[options.depth];
  const closure = new Closure(
    options,
    goals.flatMap(({ free }) => free),
    terms + 2 * subterms(goals).size,
  );
  closure.absorb(goals);
  for (let round = 0; round < rounds && closure.instantiate(); round++);
  return [...closure.facts];
}
