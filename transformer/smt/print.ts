// Terms as SMT-LIB. Names are numbered in order of first use, so equal queries are equal text, and no text of the
// user's is ever a name.
import { EXACT } from "./arithmetic.js";
import { type Sort, type Term, walk } from "./term.js";

const MAX_INLINE = 24;

const INTERPRETED = new Set<Term["op"]>(["const", "not", "and", "ite", "eq", "le", "sum", "mul", "div"]);

/** A double as an exact fraction. */
function numeral(value: number, sort: Sort): string {
  if (value < 0) return `(- ${numeral(-value, sort)})`;
  const point = sort === "Real" ? ".0" : "";
  if (value === Infinity) return `${2n ** 1024n}${point}`;
  let doublings = 0n;
  for (; !Number.isInteger(value); doublings++) value *= 2;
  return doublings > 0 ? `(/ ${BigInt(value)}.0 ${2n ** doublings}.0)` : `${BigInt(value)}${point}`;
}

/** Whether the solver may search long over it, and with little regard for its effort limit. */
export function isHardArithmetic({ op, args }: Term): boolean {
  if (op === "mul" || op === "div") return args[1]!.op !== "const" && (op === "div" || args[0]!.op !== "const");
  return op === "quotient" || op === "floor" || op === "isInt";
}

/** The unknown function that a term applies, if the solver is not told what its operator means. */
export function functionOf(term: Term): { identity: unknown; args: readonly Term[]; domain: Sort[] } | undefined {
  const { op, sort, args, symbol, value } = term;
  const domain = args.map((arg) => arg.sort);
  if (isHardArithmetic(term)) return { identity: `${op} ${sort}`, args, domain: args.map(() => "Real") };
  if (op === "var" || op === "forall") return { identity: term, args: [], domain: [] };
  if (op === "apply") return { identity: symbol, args, domain: [...symbol!.domain] };
  if (op === "round") return { identity: `round ${sort}`, args: args.slice(0, 1), domain: domain.slice(0, 1) };
  if (op === "key")
    return { identity: `key ${value}`, args, domain: domain.map((each) => (each === "Int" ? "Real" : each)) };
  return INTERPRETED.has(op) ? undefined : { identity: `${op} ${args.length} ${value}`, args, domain };
}

export class Printer {
  /** To the solver a string is an integer (see string-theory.ts), and each constant is its index here. */
  readonly texts: string[] = [];
  /** Every command so far. */
  readonly lines: string[] = [];
  private flushed = 0;
  private readonly names = new Map<Term, string>();
  private readonly interpreted = new Set<Term>();
  private readonly functions = new Map<unknown, string>();

  /** Without `arithmetic`, hard arithmetic is an uninterpreted function. */
  constructor(private readonly arithmetic: boolean) {}

  assert(formula: Term): void {
    this.lines.push(`(assert ${this.name(formula)})`);
  }

  /** All that have been named, arguments first. */
  get terms(): Term[] {
    return [...this.names.keys()];
  }

  /** Gives one term of hard arithmetic its real meaning. Says whether it had none so far. */
  interpret(term: Term): boolean {
    if (this.arithmetic || this.interpreted.has(term)) return false;
    this.interpreted.add(term);
    this.lines.push(`(assert (= ${this.name(term)} ${this.text(term, true)}))`);
    return true;
  }

  /** The commands since the last call. */
  flush(): string {
    const fresh = this.lines.slice(this.flushed);
    this.flushed = this.lines.length;
    return fresh.join("\n");
  }

  /** Defines a term and its subterms, each once. */
  name(root: Term): string {
    const enter = (term: Term): boolean => {
      if (this.names.has(term)) return false;
      // A quantifier is an unknown truth value here: its instances are asserted beside it.
      if (term.op === "forall") this.names.set(term, this.text(term));
      return term.op !== "forall";
    };
    walk(root, enter, (term) => {
      const text = this.text(term);
      // A long numeral gets a name too: Z3 is slow to read one.
      const inline = term.op === "not" || (term.args.length === 0 && text.length < MAX_INLINE);
      const name = inline ? text : `t${this.names.size}`;
      if (name !== text) this.lines.push(`(define-fun ${name} () ${this.sort(term.sort)} ${text})`);
      this.names.set(term, name);
    });
    return this.names.get(root)!;
  }

  private sort(sort: Sort): Sort {
    return sort === "String" ? "Int" : sort;
  }

  private as(sort: Sort, term: Term): string {
    if (sort !== "Real" || term.sort !== "Int") return this.names.get(term)!;
    return term.op === "const" && Math.abs(term.low) <= EXACT
      ? numeral(term.low, "Real")
      : `(to_real ${this.names.get(term)})`;
  }

  /** An application of the uninterpreted function that `identity` stands for. */
  private call(identity: unknown, args: readonly Term[], range: Sort, domain: readonly Sort[]): string {
    let name = this.functions.get(identity);
    if (!name) {
      this.functions.set(identity, (name = `f${this.functions.size}`));
      this.lines.push(`(declare-fun ${name} (${domain.map((sort) => this.sort(sort)).join(" ")}) ${this.sort(range)})`);
    }
    return args.length > 0 ? `(${name} ${args.map((arg, i) => this.as(domain[i]!, arg)).join(" ")})` : name;
  }

  private text(term: Term, arithmetic = this.arithmetic): string {
    const { op, args, sort } = term;
    const common = args.some((arg) => arg.sort === "Real") ? "Real" : "Int";
    const form = (head: string, as: Sort = common): string => `(${head} ${args.map((a) => this.as(as, a)).join(" ")})`;
    const applied = arithmetic && isHardArithmetic(term) ? undefined : functionOf(term);
    if (applied) return this.call(applied.identity, applied.args, sort, applied.domain);
    switch (op) {
      case "const":
        return this.constant(term);
      case "not":
      case "and":
      case "ite":
        return form(op);
      case "eq":
        return form("=");
      case "le":
        return form("<=");
      case "mul":
        return form("*");
      case "div":
        return form("/", "Real");
      case "quotient":
        return form("div");
      case "floor":
        return form("to_int", "Real");
      case "isInt":
        return form("is_int", "Real");
      case "sum": {
        const factors = term.coefficients!.map((factor) => numeral(factor, sort));
        const parts = args.map((arg, i) =>
          term.coefficients![i] === 1 ? this.as(sort, arg) : `(* ${factors[i]} ${this.as(sort, arg)})`,
        );
        return `(+ ${parts.join(" ")} ${factors.at(-1)})`;
      }
      default:
        throw new Error(`The solver has no ${op}.`);
    }
  }

  private constant({ value, sort }: Term): string {
    if (typeof value === "number") return numeral(value, sort);
    if (typeof value !== "string") return String(value);
    return String(this.texts.push(value) - 1);
  }
}
