// Hash-consed terms: two terms that are built alike are the same object.
//
// Sound because of one convention. Each symbol stands for something in the real run, and every `Fact` is true
// of it, so a formula that no interpretation of the facts satisfies is false in every run.
import { LimitExceeded, LIMITS } from "../limit.js";

export type Sort = "Bool" | "Int" | "Real" | "String";
export type Constant = boolean | number | string;

// prettier-ignore
export type Operator =
  | "const" | "var" | "apply" | "forall"
  | "not" | "and" | "ite" | "eq" | "key"
  | "le" | "sum" | "mul" | "div" | "quotient" | "floor" | "round" | "isInt"
  | "concat" | "length" | "substr" | "prefix" | "suffix" | "contains" | "indexOf" | "matches";

export interface Term {
  readonly id: number;
  readonly op: Operator;
  readonly sort: Sort;
  readonly args: readonly Term[];
  /** A constant's value (`Infinity` stands for 2^1024), a variable's name, a key's tag, a pattern, or the id of a `forall`'s counter. */
  readonly value?: Constant;
  readonly symbol?: Sym;
  /** Of a `sum`: one for each argument, then the constant. All are safe integers. */
  readonly coefficients?: readonly number[];
  /** Bounds on a number that hold in every interpretation. An infinite one says nothing. */
  readonly low: number;
  readonly high: number;
  readonly free: readonly Term[];
}

/** An uninterpreted function. One that is made inside loops takes their counters, so each round has its own value. */
export interface Sym {
  readonly id: number;
  readonly name: string;
  readonly sort: Sort;
  readonly low: number;
  readonly high: number;
  /** `double` is at most 2^1024 in size. A `handle` only names a value, and its number means nothing. */
  readonly role?: "double" | "handle";
  readonly domain: readonly Sort[];
  /** It names an earlier round of the loop with this counter. */
  readonly roundOf?: Term;
  /** The variables that it was first applied to. */
  readonly scope: readonly Term[];
  /** Asserted of each application that a query mentions. */
  readonly facts: Fact[];
}

/**
 * How much a query is told. At 0: guards, bounds and `ensures`. At 1: also where the elements of collections came
 * from, and what strings contain, as a guide picks them. At 2: everything, from further off, and hard arithmetic.
 */
export type Depth = 0 | 1 | 2;

export interface Fact {
  readonly params: readonly Term[];
  readonly body: Term;
  /** The least depth at which it is worth its cost. */
  readonly depth?: Depth;
  /** Speaks of later rounds of the loop with this counter, which its invariants seldom need. */
  readonly closes?: Term;
  /** Says how that loop ends, which a question about one of its rounds has no use for. */
  readonly ofExit?: boolean;
  /** Names an earlier round of the loop with this counter. Asked of such a round, it would name yet another. */
  readonly looksBack?: Term;
}

export type SymbolOptions = Partial<Pick<Sym, "low" | "high" | "role" | "scope" | "domain" | "roundOf">>;
type Fields = Partial<Pick<Term, "value" | "symbol" | "coefficients" | "low" | "high" | "free">>;

/** The terms that have one hash. */
interface Bucket {
  readonly term: Term;
  readonly rest: Bucket | undefined;
}

let table = new Map<Constant, Bucket>();
let named = new Map<string, Sym>();
let nextId = 0;
let termLimit: number = LIMITS.terms;
/** How often a term has been asked for, new or not. Work on known values makes no new terms, and must end too. */
let uses = 0;
let useLimit = LIMITS.terms * LIMITS.usesPerTerm;
let permanent: { table: typeof table; named: typeof named; nextId: number } | undefined;

/** Forgets every term but those made while modules loaded, so that a proof does not depend on the ones before it. */
export function resetTerms(): void {
  permanent ??= { table, named, nextId };
  table = new Map(permanent.table);
  named = new Map(permanent.named);
  nextId = permanent.nextId;
  uses = 0;
}

export const termUses = (): number => uses;

/** Runs `work` with leave to make only so many more terms, and to use terms in proportion. */
export function withinTerms<T>(count: number, work: () => T): T {
  const limits = [termLimit, useLimit] as const;
  termLimit = Math.min(termLimit, nextId + count);
  useLimit = Math.min(useLimit, uses + count * LIMITS.usesPerTerm);
  try {
    return work();
  } finally {
    [termLimit, useLimit] = limits;
  }
}

const NONE: readonly Term[] = [];

function freeIn(args: readonly Term[]): readonly Term[] {
  let free = NONE;
  for (const arg of args) {
    if (free === NONE) free = arg.free;
    else for (const variable of arg.free) if (!free.includes(variable)) free = [...free, variable];
  }
  return free;
}

const mix = (hash: number, part: number): number => Math.imul(hash ^ (hash >>> 15) ^ part, 0x2c1b3c6d);

/** A constant or a variable is its own hash. The others' fit in one of V8's small integers. */
function hashOf(op: Operator, args: readonly Term[], { value, symbol, coefficients }: Fields): Constant {
  if (args.length === 0 && value !== undefined) return value;
  let hash = mix(op.length, symbol?.id ?? 0);
  for (const arg of args) hash = mix(hash, arg.id);
  if (coefficients) for (const factor of coefficients) hash = mix(hash, factor);
  return hash >> 2;
}

function areSame<T>(a: readonly T[] = [], b: readonly T[] = []): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

/** Builds a term as given. The other modules of this folder simplify first. */
export function make(op: Operator, sort: Sort, args: readonly Term[], fields: Fields = {}): Term {
  const { value, symbol, coefficients, low = -Infinity, high = Infinity } = fields;
  if (++uses > useLimit) throw new LimitExceeded(`the proof needs more than ${useLimit} uses of terms`);
  const hash = hashOf(op, args, fields);
  const first = table.get(hash);
  for (let bucket = first; bucket; bucket = bucket.rest) {
    const { term } = bucket;
    const isAlike = term.op === op && term.sort === sort && term.symbol === symbol && Object.is(term.value, value);
    if (isAlike && areSame(term.args, args) && areSame(term.coefficients, coefficients)) return term;
  }
  if (nextId > termLimit) throw new LimitExceeded(`the proof needs more than ${LIMITS.terms} terms`);
  const free = fields.free ?? freeIn(args);
  const term = { id: nextId++, op, sort, args, value, symbol, coefficients, low, high, free };
  table.set(hash, { term, rest: first });
  return term;
}

/** Any value but NaN. */
export function constant(value: Constant): Term {
  if (typeof value === "boolean") return make("const", "Bool", NONE, { value });
  if (typeof value === "string") return make("const", "String", NONE, { value });
  return make("const", Math.floor(value) === value ? "Int" : "Real", NONE, { value, low: value, high: value });
}

export const TRUE = constant(true);
export const FALSE = constant(false);
export const ZERO = constant(0);
export const ONE = constant(1);

export const isConstant = (term: Term): boolean => term.op === "const";

/** The value of a numeric constant. */
export function numberOf(term: Term): number | undefined {
  return term.op === "const" && typeof term.value === "number" ? term.value : undefined;
}

/** A new variable, to be replaced by `substitute` or bound by `forall`. */
export function variable(name: string, sort: Sort = "Int", low = -Infinity, high = Infinity): Term {
  const free: Term[] = [];
  const term = make("var", sort, NONE, { value: `${name}${nextId}`, low, high, free });
  free.push(term);
  return term;
}

export function declare(name: string, sort: Sort, options: SymbolOptions = {}): Sym {
  const { low = -Infinity, high = Infinity, role, roundOf, scope = NONE } = options;
  const domain = options.domain ?? scope.map((param) => param.sort);
  return { id: nextId++, name, sort, low, high, role, roundOf, domain, scope, facts: [] };
}

export function apply(symbol: Sym, args: readonly Term[]): Term {
  return make("apply", symbol.sort, args, { symbol, low: symbol.low, high: symbol.high });
}

/** A new unknown, with a value of its own for each value of the variables in `scope`. */
export function fresh(name: string, sort: Sort, scope: readonly Term[], options: SymbolOptions = {}): Term {
  return apply(declare(name, sort, { ...options, scope }), scope);
}

interface NamedOptions extends SymbolOptions {
  /** What is known of the function, for any arguments. */
  law?: (result: Term, ...params: Term[]) => Term;
  /** Its integer arguments are numbers like any other, not handles or indices. */
  ofNumbers?: boolean;
}

/** Applies the one function that has this name. */
export function applyNamed(name: string, sort: Sort, args: readonly Term[], options: NamedOptions = {}): Term {
  const sorts = args.map((arg) => (arg.sort === "Int" && options.ofNumbers ? "Real" : arg.sort));
  const key = `${sort} ${sorts.join()} ${name}`;
  let symbol = named.get(key);
  if (!symbol) {
    named.set(key, (symbol = declare(name, sort, { ...options, domain: sorts })));
    if (options.law) {
      const params = sorts.map((paramSort) => variable("x", paramSort));
      symbol.facts.push({ params, body: options.law(apply(symbol, params), ...params) });
    }
  }
  return apply(symbol, args);
}

/** Records what is known of a `fresh` unknown, for every value of its scope. */
export function define(unknown: Term, body: Term, options: Omit<Fact, "params" | "body"> = {}): void {
  if (body === TRUE) return;
  const params = unknown.args;
  if (body.free.some((free) => !params.includes(free))) {
    throw new Error(`A fact about ${unknown.symbol!.name} mentions a variable outside its scope.`);
  }
  unknown.symbol!.facts.push({ params, body, ...options });
}

/** Visits each subterm once, arguments first, without recursion. `enter` may refuse a subterm. */
export function walk(root: Term, enter: (term: Term) => boolean, visit: (term: Term) => void): void {
  if (!enter(root)) return;
  const stack = [{ term: root, next: 0 }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const arg = top.term.args[top.next++];
    if (!arg) visit(stack.pop()!.term);
    else if (enter(arg)) stack.push({ term: arg, next: 0 });
  }
}

/** The subterms of `roots`, arguments first. */
export function subterms(roots: readonly Term[], enter: (term: Term) => boolean = () => true): Set<Term> {
  const found = new Set<Term>();
  for (const root of roots) {
    walk(
      root,
      (term) => !found.has(term) && enter(term),
      (term) => found.add(term),
    );
  }
  return found;
}
