// Candidates for tasks that reserve from shared numbers, await, and only then call, settle or release: that what the
// numbers say is taken covers the total, and all that tasks have reserved and not yet used.
import type { LoopTotal, Tally } from "../../claims/tally.js";
import { SLOTS } from "../../evaluate/control/slots.js";
import type { Quantity } from "../../evaluate/trace.js";
import { isInteger } from "../../evaluate/values/numbers.js";
import { knownNumber } from "../../evaluate/values/value.js";
import type { Shares } from "../../kernel/certificate.js";
import { SHARED, TOTAL, withOperands } from "../../kernel/rules.js";
import { add, floor, le, min, subtract } from "../../smt/arithmetic.js";
import { and } from "../../smt/logic.js";
import { subterms, type Term, ZERO } from "../../smt/term.js";
import type { Search } from "../search.js";
import { Candidates, type Proposal } from "./candidates.js";
import { type Operand, operandOf, valid } from "./loops.js";
import { sharedNames } from "./pauses.js";

const MAX_NUMBERS = 4;
/** One query is about every pause. */
const EFFORT = 0.6;

/** One guess at how the shared numbers `names` are used. */
interface Scheme {
  readonly names: readonly string[];
  /** No task takes more from one of these than it has added. */
  readonly measures: readonly Term[];
  /** These keep the arithmetic exact. */
  readonly relations: readonly Term[];
}

const carriedAs = ({ totals }: Tally, name: string): Quantity[] =>
  totals.flatMap(({ loop }) => loop.quantities.filter(({ place }) => place === name));

/** What a loop finds the number at, if that is known. It saves guesses where they cost the most. */
function startOf(tally: Tally, name: string): number | undefined {
  return carriedAs(tally, name)
    .map(({ entry }) => knownNumber(entry))
    .find((start) => start !== undefined);
}

const isSize = (name: string): boolean => [SLOTS.length, SLOTS.size].some((slot) => name.endsWith(String(slot)));

/** The shared numbers that may decide whether a call is made. A queue's length does so by way of its elements. */
function deciding(tally: Tally): string[] {
  const tested = new Set([...subterms(tally.addends.map(({ path }) => path.term))].map(({ symbol }) => symbol));
  const ownersOf = (name: string): (Term | undefined)[] =>
    [
      ...tally.crossings.flatMap(({ pause }) => pause.shared.filter((each) => each.name === name)),
      ...carriedAs(tally, name),
    ].map(({ owner }) => owner);
  return sharedNames(tally).filter(
    (name) => isSize(name) || ownersOf(name).some((owner) => owner && tested.has(owner.symbol)),
  );
}

/** What is taken is counted up or down in one number, and a second may hold what is only reserved. */
function schemesFor(tally: Tally): Scheme[] {
  const [names, limit] = [deciding(tally).slice(0, MAX_NUMBERS), floor(tally.bound.limit.real)];
  const [first, second] = SHARED;
  const [up, down] = [first.real, subtract(limit, first.real)];
  const counts = (name: string): Term[] => {
    const start = startOf(tally, name);
    return start === undefined ? (isSize(name) ? [down, up] : [up, down]) : start === 0 ? [up] : [down];
  };
  const whole = [and(isInteger(TOTAL), le(ZERO, TOTAL.real)), isInteger(first)];
  const alone = (name: string, taken: Term): Scheme => ({
    names: [name],
    measures: [subtract(min(taken, limit), TOTAL.real)],
    relations: whole,
  });
  const paired = (name: string, other: string, taken: Term): Scheme => ({
    names: [name, other],
    measures: [subtract(add(taken, second.real), TOTAL.real), second.real],
    relations: [and(...whole, isInteger(second), le(ZERO, taken), le(add(taken, second.real), limit))],
  });
  const besides = (name: string): string[] => names.filter((other) => other !== name && !startOf(tally, other));
  return [
    ...names.flatMap((name) => counts(name).map((taken) => alone(name, taken))),
    ...names.flatMap((name) => besides(name).flatMap((other) => counts(name).map((each) => paired(name, other, each)))),
  ];
}

/** What holds at each pause has to be carried round each loop too. */
function inLoop(search: Search, total: LoopTotal, { names, relations }: Scheme, shares: readonly Shares[]): Proposal[] {
  const { loop } = total;
  const shared = names.flatMap((name) => loop.quantities.find(({ place }) => place === name) ?? []);
  if (shared.length < names.length) return [];
  const numbers = [total, ...shared].map((each) => operandOf(search, each));
  const owners = shared.flatMap(({ owner }) => owner ?? []);
  const about = (owners: Term[], formula: Term, isVital = false): Proposal => [
    { rule: "rounds", loop, formula, owners },
    { group: total, isVital },
  ];
  const ofShare = (lemma: Shares): Proposal[] => {
    const theirs = search.kernel.rules.others(lemma)?.carried.get(loop);
    if (!theirs) return [];
    const others = operandOf(search, theirs);
    const own = (at: (operand: Operand) => Operand["entry"]): Term =>
      subtract(withOperands(numbers.map(at), lemma.measure), at(others).real);
    const atLeast = (least: Term): Term =>
      and(
        valid(...numbers),
        le(ZERO, others.real),
        le(
          least,
          own((now) => now),
        ),
      );
    // A task may go round with what it had before, or with an element that it has taken off a queue.
    const flags = loop.quantities.filter(({ role }) => role === "flag").map((q) => operandOf(search, q).real);
    const held = names.some(isSize) && flags.length > 0 ? flags : [own(({ entry }) => entry), ...flags];
    const told = [theirs.head.real];
    return [about([...told, ...owners], atLeast(ZERO), true), ...held.map((least) => about(told, atLeast(least)))];
  };
  const related = relations.map((formula) => about([total.head.real, ...owners], withOperands(numbers, formula)));
  return [...shares.flatMap(ofShare), ...related];
}

/** Each scheme is tried on its own: a wrong one then fails at once, and the right one is a small question. */
export function findReservations(search: Search, tally: Tally): boolean {
  const { crossings, totals } = tally;
  // With a budget of their own, since the plainer candidates may have spent theirs.
  const candidates = new Candidates(search.kernel, EFFORT);
  return schemesFor(tally).some((scheme) => {
    const { names, measures, relations } = scheme;
    const shares = measures.map((measure): Shares => ({ rule: "shares", crossings, names, measure }));
    const proposals = [
      ...shares.map((lemma): Proposal => [lemma, { group: crossings, isVital: true }]),
      ...relations.map((formula): Proposal => [{ rule: "pauses", crossings, names, formula }, { group: crossings }]),
      ...totals.flatMap((total) => inLoop(search, total, scheme, shares)),
    ];
    return candidates.attempt(proposals, 1);
  });
}
