// Formulas as clauses, with the meaning that print.ts gives them before any hard arithmetic is interpreted.
//
// Sound because values that satisfy the formulas satisfy the clauses, when each unknown has the value of its term. An
// application is an unknown of its own, of which nothing is said but that equal arguments give equal results.
import { functionOf } from "../print.js";
import { type Term, walk } from "../term.js";
import { Clauses, combine, fixed, NO, opposite, YES } from "./clauses.js";
import type { Bound, Clause, Linear, Literal, Quantity } from "./clauses.js";
import { exactly, over, UNIT, whole } from "./rational.js";

export type Meaning = Literal | Linear;

export interface Application {
  readonly identity: unknown;
  readonly args: readonly Meaning[];
  readonly result: Meaning;
}

/** As search sees it. What it can add is true of any values. */
export interface OpenProblem {
  readonly clauses: {
    readonly all: readonly Clause[];
    readonly bounds: readonly (Bound | undefined)[];
    readonly quantities: readonly Quantity[];
    readonly below: Clauses["below"];
  };
  readonly applications: readonly Application[];
  readonly relate: Problem["relate"];
}

export class Problem {
  readonly clauses = new Clauses();
  readonly applications: Application[] = [];
  /** Of every term so far, arguments first. */
  readonly meanings = new Map<Term, Meaning>();
  /** A string is a whole number, and each constant is its index here. */
  readonly texts: string[] = [];

  assert(formula: Term): void {
    this.clauses.all.push([this.include(formula) as Literal]);
  }

  include(root: Term): Meaning {
    const enter = (term: Term): boolean => {
      if (this.meanings.has(term)) return false;
      if (term.op === "forall") this.meanings.set(term, this.meaningOf(term));
      return term.op !== "forall";
    };
    walk(root, enter, (term) => this.meanings.set(term, this.meaningOf(term)));
    return this.meanings.get(root)!;
  }

  /** Says of two applications, by their indices, that they agree if their function and their arguments do. */
  relate(first: number, second: number): void {
    const [a, b] = [this.applications[first]!, this.applications[second]!];
    if (a.identity !== b.identity) return;
    const differences = a.args.map((arg, i) => opposite(this.same(arg, b.args[i]!)));
    this.clauses.all.push([...differences, this.same(a.result, b.result)]);
  }

  private same(a: Meaning, b: Meaning): Literal {
    if (a === b) return YES;
    if (typeof a === "number" && typeof b === "number") return this.clauses.choice(a, b, opposite(b));
    return this.clauses.equal(a as Linear, b as Linear);
  }

  private unknown({ sort }: Term): Meaning {
    return sort === "Bool" ? this.clauses.truth() : this.clauses.unknown(sort !== "Real");
  }

  private meaningOf(term: Term): Meaning {
    const { clauses } = this;
    const applied = functionOf(term);
    const args = (applied ?? term).args.map((arg) => this.meanings.get(arg)!);
    if (applied) {
      const result = this.unknown(term);
      if (args.length > 0) this.applications.push({ identity: applied.identity, args, result });
      return result;
    }
    const [truths, numbers] = [args as Literal[], args as Linear[]];
    const [a, b] = numbers as [Linear, Linear];
    switch (term.op) {
      case "const":
        return this.constant(term);
      case "not":
        return opposite(truths[0]!);
      case "and":
        return clauses.and(truths);
      case "ite": {
        if (term.sort === "Bool") return clauses.choice(...(truths as [Literal, Literal, Literal]));
        const chosen = this.unknown(term);
        clauses.all.push(
          [opposite(truths[0]!), this.same(chosen, args[1]!)],
          [truths[0]!, this.same(chosen, args[2]!)],
        );
        return chosen;
      }
      case "eq":
        return this.same(a, b);
      case "le":
        return clauses.atMost(a, b);
      case "sum":
        return combine(...term.coefficients!.map((factor, i) => [exactly(factor), numbers[i] ?? fixed(UNIT)] as const));
      // A product or a quotient that is not hard arithmetic has a constant.
      case "mul":
        return term.args[0]!.op === "const" ? combine([a.offset, b]) : combine([b.offset, a]);
      case "div":
        return b.offset.top === 0n ? this.unknown(term) : combine([over(UNIT, b.offset), a]);
      default:
        throw new Error(`The solver has no ${term.op}.`);
    }
  }

  private constant({ value }: Term): Meaning {
    if (typeof value === "boolean") return value ? YES : NO;
    return fixed(typeof value === "string" ? whole(BigInt(this.texts.push(value) - 1)) : exactly(value!));
  }
}
