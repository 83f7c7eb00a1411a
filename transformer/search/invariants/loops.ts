// Candidate invariants about the numbers that the program's loops carry.
import type { Task } from "../../claims/demands.js";
import type { Goal } from "../../claims/goals.js";
import { type Carried, locate, type Loop, type Quantity } from "../../evaluate/trace.js";
import { isInteger } from "../../evaluate/values/numbers.js";
import type { Num } from "../../evaluate/values/types.js";
import type { Invariant } from "../../kernel/certificate.js";
import { add, ceil, EXACT, isInteger as isWhole, le, lt, multiply, offset, subtract } from "../../smt/arithmetic.js";
import { and, eq, implies, not, or } from "../../smt/logic.js";
import { constant, FALSE, numberOf, subterms, type Term, ZERO } from "../../smt/term.js";
import type { Search } from "../search.js";
import type { Proposer } from "./candidates.js";
import { oncePerKey } from "./keys.js";

const MAX_HINTS = 4;
const MAX_LIMITS = 6;
const MAX_PAIRED = 6;
const MAX_RATE = 10 ** 9;

/** A carried number as an invariant names it, and what it was on entry to the loop. */
export type Operand = Num & { readonly entry: Num };

export const operandOf = ({ kernel }: Search, number: Carried): Operand => ({
  ...kernel.rules.operands.of(number),
  entry: number.entry,
});

/** The values that stay the same throughout the loop and that the loop compares `quantity` with. */
export function limitsOf(loop: Loop, quantity: Quantity): Term[] {
  const { counter } = loop;
  const mark = quantity.owner ?? counter;
  const inner = locate(loop.body).flatMap(({ step }) =>
    step.kind === "loop" ? [step.back.term] : step.kind === "call" ? [step.path.term] : [],
  );
  const terms = subterms([loop.back.term, quantity.back.real, ...inner], (term) => term.free.includes(counter));
  const depends = new Set<Term>();
  const limits = new Set<Term>();
  for (const term of terms) {
    if (term === mark || term.symbol?.name === "carried" || term.args.some((arg) => depends.has(arg)))
      depends.add(term);
    if ((term.op !== "le" && term.op !== "eq") || !depends.has(term) || term.args[0]!.sort === "String") continue;
    for (const side of term.args) {
      const fixed = side.free.every((free) => loop.scope.includes(free)) && side.sort !== "Bool" && side.op !== "key";
      if (fixed && side.symbol?.role !== "handle" && Math.abs(numberOf(side) ?? 0) < EXACT) limits.add(side);
    }
  }
  return [...limits].slice(0, MAX_LIMITS);
}

export const valid = (...values: Num[]): Term => and(...values.map(({ nan }) => not(nan)));
export const change = ({ real, entry }: Operand): Term => subtract(real, entry.real);

/** That it grows by at most `rate` a round. The bound is a whole number, so rounding cannot pass it. */
export function growsAtMost({ counter }: Loop, number: Operand, rate: Term): Term {
  const bound = add(ceil(number.entry.real), multiply(rate, counter));
  const isExact = and(le(constant(-EXACT), number.entry.real), le(bound, constant(EXACT)));
  return implies(isExact, and(valid(number), le(number.real, bound)));
}

/** The whole number that a round most plainly adds. */
function stepOf({ head, back }: Quantity): number | undefined {
  const sums = [...subterms([back.real], (term) => term !== head.real && term.sort !== "Bool")].filter(
    ({ op }) => op === "sum",
  );
  return sums.map((sum) => numberOf(subtract(sum, head.real))).find((step) => step !== undefined && step !== 0);
}

function alone(loop: Loop, q: Quantity, number: Operand, hints: readonly number[]): Term[] {
  const holds = (test: Term): Term => and(valid(number), test);
  const [first, value] = [q.entry.real, number.real];
  const monotonic = [le(first, value), le(value, first)];
  if (q.role === "flag") return monotonic.map(holds);
  const step = stepOf(q) ?? 1;
  const limits = [...new Set([ZERO, ...limitsOf(loop, q), ...(q.role === "number" ? hints.map(constant) : [])])];
  const bounds = [
    ...limits.flatMap((limit) => [le(value, limit), le(limit, value)]),
    ...limits.slice(1).map((limit) => (step > 0 ? lt(value, limit) : lt(limit, value))),
    ...(step > 0 ? limits.slice(1).map((limit) => le(value, offset(limit, step))) : []),
  ];
  const stepped = add(first, multiply(constant(step), loop.counter));
  const isExact = and(le(constant(-EXACT), stepped), le(stepped, constant(EXACT)), isInteger(q.entry));
  return [
    valid(number),
    implies(q.entry.nan, number.nan),
    isInteger(number),
    ...[...monotonic, ...bounds].map(holds),
    growsAtMost(loop, number, constant(Math.max(1, step))),
    holds(implies(isExact, eq(value, stepped))),
    holds(implies(isInteger(q.entry), eq(value, stepped))),
    holds(implies(isExact, step < 0 ? le(stepped, value) : le(add(first, loop.counter), value))),
  ];
}

/** For a sum that may become NaN or infinite, where the code tests or caps it only after the loop. */
function checkedLater({ nan, real, entry }: Operand): Term[] {
  const monotonic = nan === FALSE ? [] : [le(entry.real, real), le(real, entry.real)];
  const whole = real.sort === "Int" ? [] : [and(not(nan), isWhole(real))];
  return [...monotonic.map((test) => or(nan, test)), ...whole];
}

function relating(a: Operand, b: Operand): Term[] {
  const [x, y] = [change(a), change(b)];
  return [le(x, y), le(y, x), le(add(x, y), ZERO)].map((test) => and(valid(a, b), test));
}

/** A counter needs no invariant, but the number of the last round does, when a round ends the loop on a count. */
function aboutLastRound(loop: Loop, q: Quantity, { real }: Operand): Term[] {
  const rising = (stepOf(q) ?? numberOf(subtract(q.back.real, q.head.real)) ?? 0) > 0;
  const isTelling = (limit: Term): boolean => limit !== loop.last && ((numberOf(limit) ?? 0) !== 0 || !rising);
  return limitsOf(loop, q)
    .filter(isTelling)
    .flatMap((limit) => [le, lt].map((compare) => (rising ? compare(real, limit) : compare(limit, real))));
}

export function loopProposer(search: Search, { demands }: Task, goals: readonly Goal[]): Proposer {
  const proved = goals.filter(({ claims }) => !claims.every(({ isEnforced }) => isEnforced));
  const stated = proved.flatMap(({ stated }) => stated?.use.args ?? []).filter((arg) => typeof arg === "number");
  const hints = [...new Set(stated)].slice(0, MAX_HINTS);
  const done = new Map<Quantity, "plain" | "deep">();
  const invariant = (loop: Loop, formula: Term, owners: Term[] = []): Invariant => ({
    rule: "rounds",
    loop,
    formula,
    owners,
  });
  const propose = (loop: Loop, formulas: readonly Term[], ...owners: Term[]): void => {
    for (const formula of formulas)
      search.candidates.propose(invariant(loop, formula, owners), { group: loop, isOwn: true });
  };

  const proposePlain = (loop: Loop, q: Quantity): void => {
    const number = operandOf(search, q);
    propose(loop, alone(loop, q, number, hints), q.owner!);
    const isPlain = ({ role, owner }: Quantity): boolean =>
      role !== "flag" && owner?.args.length === loop.scope.length + 1;
    const partners = isPlain(q) ? loop.quantities.filter((other) => done.has(other) && isPlain(other)) : [];
    for (const other of partners.slice(0, MAX_PAIRED))
      propose(loop, relating(number, operandOf(search, other)), q.owner!, other.owner!);
    if (q.role === "size") propose(loop, oncePerKey(search, loop, number, [q.back.real]), q.owner!);
    done.set(q, "plain");
  };

  const proposeRate = (loop: Loop, q: Quantity): void => {
    done.set(q, "deep");
    if (q.role === "flag" || stepOf(q) !== undefined) return;
    const growing = (rate: number): Term => growsAtMost(loop, operandOf(search, q), constant(rate));
    const breaks = (rate: number): Term => {
      const { step, breaks } = search.kernel.rules.inference(invariant(loop, growing(rate)));
      return and(step!.hypothesis, breaks);
    };
    const rate = search.least(breaks, Math.ceil(Math.min(Math.max(1, ...hints), MAX_RATE)), 2);
    if (rate !== undefined && rate > 1) propose(loop, [growing(rate)], q.owner!);
  };

  return (symbols, depth) => {
    const before = [...done.values()].join();
    for (const loop of demands.loops.keys()) {
      const counters = symbols.has(loop.last.symbol!) ? loop.quantities.filter((q) => !q.owner && !done.has(q)) : [];
      for (const q of counters) {
        done.set(q, "deep");
        propose(loop, aboutLastRound(loop, q, operandOf(search, q)), loop.last);
      }
      for (const q of loop.quantities.filter(({ owner }) => owner && symbols.has(owner.symbol!))) {
        if (!done.has(q)) proposePlain(loop, q);
        if (depth < 2 || done.get(q) === "deep") continue;
        proposeRate(loop, q);
        search.candidates.postpone(() =>
          checkedLater(operandOf(search, q)).map((each) => [
            invariant(loop, each, [q.owner!]),
            { group: loop, isOwn: true },
          ]),
        );
      }
    }
    return before !== [...done.values()].join();
  };
}
