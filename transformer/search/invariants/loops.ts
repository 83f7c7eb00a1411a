// Guesses about the numbers that loops carry. No guess needs to be right: ask.ts keeps only what is inductive.
//
// Sound because a round is checked against what held at its start, and never against what a later round will find.
import type { Machine } from "../../evaluate/machine.js";
import { locate, type Loop, type Quantity } from "../../evaluate/trace.js";
import { isInteger } from "../../evaluate/values/numbers.js";
import type { Num } from "../../evaluate/values/types.js";
import { add, ceil, EXACT, le, lt, multiply, offset, subtract } from "../../smt/arithmetic.js";
import { and, eq, implies, not } from "../../smt/logic.js";
import { substitution } from "../../smt/substitute.js";
import { constant, define, type Depth, numberOf, subterms, type Sym, type Term, TRUE, ZERO } from "../../smt/term.js";
import type { Asker, Guess, Guesser } from "../search.js";

export type Moment = "entry" | "head" | "back";
/** A statement about quantities at one moment of the loop, after `rounds` rounds. */
export type Statement = (at: Moment, rounds: Term) => Term;

const MAX_LIMITS = 6;
const MAX_PAIRED = 6;
const MAX_RATE = 10 ** 9;

function premised(loop: Loop, statement: Statement): { assumed: Term; broken: Term } {
  const atFirst = statement("entry", ZERO);
  return {
    assumed: implies(and(loop.head.term, atFirst), statement("head", loop.counter)),
    broken: and(loop.back.term, atFirst, not(statement("back", offset(loop.counter, 1)))),
  };
}

/** Guesses that if a statement holds on entry to the loop, it holds at the start of every round. */
export function guess(
  loop: Loop,
  owners: readonly Term[],
  statement: Statement,
  about: Pick<Guess, "group" | "open">,
): void {
  const { assumed, broken } = premised(loop, statement);
  if (assumed === TRUE) return;
  const made: Guess = { ...about, broken };
  for (const owner of owners) define(owner, assumed, { guess: made });
}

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
export const change = (of: Record<Moment, Num>, at: Moment): Term => subtract(of[at].real, of.entry.real);

/** That `of` grows by at most `rate` a round. The bound is a whole number, so rounding cannot pass it. */
export function growsAtMost(of: Record<Moment, Num>, rate: Term): Statement {
  return (at, rounds) => {
    const bound = add(
      ceil(of.entry.real),
      at === "back" ? add(multiply(rate, offset(rounds, -1)), rate) : multiply(rate, rounds),
    );
    return implies(
      and(le(constant(-EXACT), of.entry.real), le(bound, constant(EXACT))),
      and(valid(of[at]), le(of[at].real, bound)),
    );
  };
}

/** The whole number that a round most plainly adds. */
function stepOf({ head, back }: Quantity): number | undefined {
  const sums = [...subterms([back.real], (term) => term !== head.real && term.sort !== "Bool")].filter(
    ({ op }) => op === "sum",
  );
  return sums.map((sum) => numberOf(subtract(sum, head.real))).find((step) => step !== undefined && step !== 0);
}

function statementsAbout(loop: Loop, q: Quantity, hints: readonly number[]): Statement[] {
  const holds =
    (test: (value: Term, rounds: Term) => Term): Statement =>
    (at, rounds) =>
      and(valid(q[at]), test(q[at].real, rounds));
  const first = q.entry.real;
  const monotonic = [holds((value) => le(first, value)), holds((value) => le(value, first))];
  if (q.role === "flag") return monotonic;
  const step = stepOf(q) ?? 1;
  const limits = [...new Set([ZERO, ...limitsOf(loop, q), ...(q.role === "number" ? hints.map(constant) : [])])];
  const stepped = (rounds: Term): Term => add(first, multiply(constant(step), rounds));
  const exact = (rounds: Term): Term =>
    and(le(constant(-EXACT), stepped(rounds)), le(stepped(rounds), constant(EXACT)), isInteger(q.entry));
  return [
    holds(() => TRUE),
    (at) => isInteger(q[at]),
    ...monotonic,
    ...limits.flatMap((limit) => [holds((value) => le(value, limit)), holds((value) => le(limit, value))]),
    ...limits.slice(1).map((limit) => holds((value) => (step > 0 ? lt(value, limit) : lt(limit, value)))),
    ...(step > 0 ? limits.slice(1).map((limit) => holds((value) => le(value, offset(limit, step)))) : []),
    growsAtMost(q, constant(Math.max(1, step))),
    holds((value, rounds) => implies(exact(rounds), eq(value, stepped(rounds)))),
    holds((value, rounds) => implies(isInteger(q.entry), eq(value, stepped(rounds)))),
    holds((value, rounds) =>
      implies(exact(rounds), step < 0 ? le(stepped(rounds), value) : le(add(first, rounds), value)),
    ),
  ];
}

function statementsRelating(a: Quantity, b: Quantity): Statement[] {
  const both =
    (test: (x: Term, y: Term) => Term): Statement =>
    (at) =>
      and(valid(a[at], b[at]), test(change(a, at), change(b, at)));
  return [both((x, y) => le(x, y)), both((x, y) => le(y, x)), both((x, y) => le(add(x, y), ZERO))];
}

/** A counter needs no invariant, but the number of the last round does, when a round ends the loop on a count. */
function guessLastRound(loop: Loop, q: Quantity, about: Pick<Guess, "group" | "open">): void {
  const rising = (stepOf(q) ?? numberOf(subtract(q.back.real, q.head.real)) ?? 0) > 0;
  const inLastRound = substitution([loop.counter], [loop.last]);
  const isTelling = (limit: Term): boolean => limit !== loop.last && ((numberOf(limit) ?? 0) !== 0 || !rising);
  for (const limit of limitsOf(loop, q).filter(isTelling)) {
    for (const compare of [le, lt]) {
      const { assumed, broken } = premised(loop, (at) =>
        rising ? compare(q[at].real, limit) : compare(limit, q[at].real),
      );
      const made: Guess = { ...about, broken: and(assumed, broken) };
      define(loop.last, inLastRound(assumed), { guess: made, closes: loop.counter });
    }
  }
}

/** `hints` are numbers that the guarantees mention. */
export function guesserFor(m: Machine, asker: Asker, hints: readonly number[]): Guesser {
  const done = new Map<Quantity, "plain" | "deep">();

  const guessRate = (loop: Loop, q: Quantity, about: Pick<Guess, "group" | "open">): void => {
    const breaks = (rate: number): Term => {
      const { assumed, broken } = premised(loop, growsAtMost(q, constant(rate)));
      return and(assumed, broken);
    };
    const rate = asker.least(breaks, Math.ceil(Math.min(Math.max(1, ...hints), MAX_RATE)), 2);
    if (rate !== undefined && rate > 1) guess(loop, [q.owner!], growsAtMost(q, constant(rate)), about);
  };

  return (symbols: ReadonlySet<Sym>, depth: Depth): boolean => {
    const before = [...done.values()].join();
    for (const loop of [...m.loops]) {
      const about = { group: loop, open: [...loop.scope, loop.counter] };
      for (const q of symbols.has(loop.last.symbol!)
        ? loop.quantities.filter((each) => !each.owner && !done.has(each))
        : []) {
        done.set(q, "deep");
        guessLastRound(loop, q, about);
      }
      for (const q of loop.quantities.filter(({ owner }) => owner && symbols.has(owner.symbol!))) {
        const plain = (other: Quantity): boolean =>
          other.role !== "flag" && other.owner?.args.length === about.open.length;
        if (!done.has(q)) {
          for (const statement of statementsAbout(loop, q, hints)) guess(loop, [q.owner!], statement, about);
          const partners = plain(q)
            ? loop.quantities.filter((other) => done.has(other) && plain(other)).slice(0, MAX_PAIRED)
            : [];
          for (const other of partners) {
            for (const statement of statementsRelating(q, other))
              guess(loop, [q.owner!, other.owner!], statement, about);
          }
          done.set(q, "plain");
        }
        if (depth < 2 || done.get(q) === "deep") continue;
        done.set(q, "deep");
        if (q.role !== "flag" && stepOf(q) === undefined) guessRate(loop, q, about);
      }
    }
    return before !== [...done.values()].join();
  };
}
