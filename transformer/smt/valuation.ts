// One model of a query, and the part of the query that it rests on. Only ever used to choose what to tell the solver.
import { type Constant, subterms, type Term } from "./term.js";

export type Values = ReadonlyMap<Term, Constant>;

const isConnective = ({ op, sort }: Term): boolean => op === "and" || op === "not" || (op === "ite" && sort === "Bool");
const unsigned = (term: Term): Term => (term.op === "not" ? term.args[0]! : term);

/** The subterms that are outside quantifiers, and the quantifiers themselves. Arguments come first. */
export function groundTerms(formulas: readonly Term[]): Set<Term> {
  const quantifiers: Term[] = [];
  const terms = subterms(formulas, (term) => term.op !== "forall" || quantifiers.push(term) < 0);
  return new Set([...quantifiers, ...terms]);
}

/** What a `forall` compares its instances with, as `id` in "no row has this `id`". */
function subjectsOf({ args: [bound, body] }: Term): Term[] {
  const varies = (term: Term): boolean => term.free.includes(bound!);
  const inside = [...subterms([body!], (term) => term.op !== "forall" && varies(term))];
  return inside.flatMap(({ op, args }) => (op === "eq" ? args.filter((arg) => !varies(arg)) : []));
}

export class Valuation {
  /** The terms that the formulas marked so far rest on. */
  readonly relevant = new Set<Term>();
  private readonly values: Map<Term, Constant>;
  private readonly applications = new Map<string, Term[]>();

  /** `terms` are all of the query's, arguments first. `read` asks the solver for values. */
  constructor(terms: readonly Term[], read: (terms: readonly Term[]) => Values) {
    const derived = (term: Term): boolean => isConnective(term) || term.op === "ite";
    this.values = new Map(read(terms.filter((term) => !derived(term))));
    for (const term of terms) {
      if (derived(term)) this.values.set(term, this.derive(term));
      if (term.op === "apply") this.applications.set(this.signature(term), [...this.equalTo(term), term]);
    }
  }

  private derive({ op, args }: Term): Constant {
    const [test, then, otherwise] = args as [Term, Term, Term];
    if (op === "ite") return this.values.get(this.holds(test) ? then : otherwise)!;
    return op === "and" ? args.every((arg) => this.holds(arg)) : !this.holds(test);
  }

  has(term: Term): boolean {
    return this.values.has(term);
  }

  holds(term: Term): boolean {
    return this.values.get(term) === true;
  }

  /** The same for two terms that the model makes equal, as far as that can be told of one that the query lacks. */
  of(term: Term): Constant {
    const given = this.values.get(term) ?? (term.op === "const" ? term.value : undefined);
    if (given !== undefined) return given;
    if (term.op === "sum") {
      const parts = term.args.map((arg, i) => term.coefficients![i]! * (this.of(arg) as number));
      const total = parts.reduce((a, b) => a + b, term.coefficients!.at(-1)!);
      if (!Number.isNaN(total)) return total;
    }
    const [equal] = term.op === "apply" ? this.equalTo(term) : [];
    return equal ? this.of(equal) : `#${term.id}`;
  }

  /** Names a function together with the values of its arguments. */
  signature({ symbol, args }: Term): string {
    return `${symbol!.id} ${args.map((arg) => this.of(arg)).join()}`;
  }

  /** The query's applications of the same function to equal arguments. */
  equalTo(application: Term): readonly Term[] {
    return this.applications.get(this.signature(application)) ?? [];
  }

  /** Adds what the value of `formula` rests on to `relevant`, and returns what was new. */
  mark(formula: Term): Term[] {
    const pending = [formula];
    const added: Term[] = [];
    for (const term of pending) {
      if (this.relevant.has(term)) continue;
      this.relevant.add(term);
      added.push(term);
      for (const reason of this.reasonsFor(term)) pending.push(reason);
    }
    return added;
  }

  private reasonsFor(term: Term): readonly Term[] {
    const [test, then, otherwise] = term.args as [Term, Term, Term];
    if (term.op === "forall") return this.holds(term) ? subjectsOf(term) : [];
    if (!this.has(term)) return term.args;
    if (term.op === "ite") return [test, this.holds(test) ? then : otherwise];
    if (term.op !== "and" || this.holds(term)) return term.args;
    const failing = term.args.filter((arg) => !this.holds(arg)).map(unsigned);
    return [failing.find((arg) => this.relevant.has(arg)) ?? failing.find((arg) => !isConnective(arg)) ?? failing[0]!];
  }
}
