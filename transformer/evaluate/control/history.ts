// What is known of the values that a loop carries, beyond their shapes, with no invariant.
//
// Sound because a value at the start of a round was either there before the loop, or was left by the last earlier
// round that changed it. Every unknown in the body is a function of the round, so that round can be named.
import { memoised } from "../../memoised.js";
import { le, lt, offset, within } from "../../smt/arithmetic.js";
import { and, any, eq, forall, implies, ite, not, or } from "../../smt/logic.js";
import { EMPTY, has } from "../../smt/strings.js";
import { substitute, substitution } from "../../smt/substitute.js";
import { define, type Fact, fresh, subterms, type Term, TRUE, variable, ZERO } from "../../smt/term.js";
import { tie } from "../data/describe.js";
import { keyTerm } from "../data/memory.js";
import type { Machine } from "../machine.js";
import type { Quantity } from "../trace.js";
import { at, INDEX } from "../values/lists.js";
import { same } from "../values/numbers.js";
import { KEY } from "../values/tables.js";
import type { Alt, Key, TableObject, Value } from "../values/types.js";
import { idOf, isHole, sole, when } from "../values/value.js";
import { originsOfElements } from "./origins.js";
import { flag, quantitiesOf } from "./quantities.js";
import { aligned, type Slot, SLOTS, slotsOf } from "./slots.js";
import type { State } from "./state.js";
import type { Carried, Widening } from "./widen.js";

/** Enough for two values to be the same one. */
function unchanged(a: Value, b: Value): Term {
  const equal = (x: Alt, y: Alt): Term => {
    if (x.kind === "number" && y.kind === "number") return same(x, y);
    if ("handle" in x && "handle" in y) return eq(x.handle, y.handle);
    return "term" in x && "term" in y ? eq(x.term, y.term) : TRUE;
  };
  const kindOf = (alt: Alt): string => (alt.kind === "data" ? `${alt.shape.origin} in ${alt.region}` : idOf(alt));
  return any(
    a.flatMap((x) =>
      b.filter((y) => kindOf(x.alt) === kindOf(y.alt)).map((y) => and(x.guard, y.guard, equal(x.alt, y.alt))),
    ),
  );
}

export class History {
  /** That a round goes on to the next, given that the loop is entered. */
  private readonly goesOn: Term;
  private readonly flags: Quantity[] = [];

  /** The machine is at the end of a round that began at `head`. */
  constructor(
    private readonly m: Machine,
    private readonly widening: Widening,
    private readonly head: State,
    private readonly counter: Term,
    private readonly last: Term,
  ) {
    this.goesOn = m.state.path.since(widening.entry.path);
  }

  /** Attaches the facts, and returns the numbers that invariants may be about. */
  record(): Quantity[] {
    const { m, widening, head } = this;
    this.recordTime();
    const quantities = [...widening.changing].flatMap(([address, changing]) => {
      const object = head.heap.get(address)!;
      const after = aligned(m.state.heap.get(address)!, object);
      const [first, atHead, back] = [widening.entry.heap.get(address)!, object, after].map(slotsOf);
      const slots = new Map<Key, Carried>();
      for (const [name, each] of [...changing].filter(([name]) => atHead!.has(name))) {
        slots.set(name, { ...each, first: first!.get(name)!, head: atHead!.get(name)!, back: back!.get(name)! });
      }
      for (const slot of slots.values()) this.recordSlot(slot, slots);
      if (object.kind === "table") this.recordTable(object, slots);
      return [...slots.values()].flatMap((slot) => quantitiesOf(m, { entry: widening.entry, head }, address, slot));
    });
    return [...quantities, ...this.flags];
  }

  /** `formula` for every round before this one. It speaks of the present round through `present`. */
  private inEveryEarlierRound(formula: (present: Term) => Term): Term {
    const { counter } = this;
    const [earlier, present] = [variable("earlier", "Int", counter.low, counter.high), variable("present")];
    const body = substitution([counter, present], [earlier, counter])(and(this.goesOn, formula(present)));
    return forall(earlier, implies(lt(earlier, counter), body), counter);
  }

  private know(owner: Term, fact: Term, options: Omit<Fact, "params" | "body"> = {}): void {
    define(owner, implies(this.head.path.term, fact), options);
  }

  private recordTime(): void {
    const [first, now, back] = [this.widening.entry.time, this.head.time, this.m.state.time];
    if (now === first) return;
    const sinceEach = this.inEveryEarlierRound((n) => le(back, substitute(now, this.counter, n)));
    this.know(now, le(first, now));
    this.know(now, sinceEach, { depth: 2, looksBack: this.counter });
  }

  private recordSlot(slot: Carried, siblings: Map<Key, Carried>): void {
    const { m, counter } = this;
    const { handle, shape, first, head, back } = slot;
    if (!handle || head.role || (!head.over && isWorkedOut(slot))) return;
    const holds = (of: Term, value: Value): Term => tie(m, shape, of, value, this.widening.abstraction);
    const present = (of: Slot): Term => (of.list ? within(INDEX, of.list.length) : TRUE);

    if (!head.over) this.recordExtended(slot);
    if (first.list && slot.shrinks)
      return this.know(handle, implies(present(head), this.amongFirst(slot)), { depth: 1 });
    const appends = first.list !== undefined && slot.appends;
    if (first.list && !appends && indicesRead(slot).some((index) => index !== INDEX))
      return this.recordRearranged(slot);
    const round = this.earlierRound(handle);
    const here = variable("slot");
    const changed = not(and(present(head), appends ? TRUE : unchanged(head.value, back.value)));
    const leftBy = and(this.goesOn, present(back), changed, holds(here, back.value));
    const fromRound = and(lt(round, counter), substitution([counter, here], [round, handle])(leftBy));
    const onlyCounts = head.value.every(({ alt }) => ["number", "boolean", "hole"].includes(alt.kind));
    const fromEntry = holds(handle, first.value);
    // What every round overwrites is as the one just before left it.
    const isOverwritten =
      !head.over &&
      !head.list &&
      ownReads(
        slot,
        back.value.map(({ guard }) => guard),
      ).length === 0;
    const justBefore = substitution([counter, here], [round, handle])(and(this.goesOn, holds(here, back.value)));
    const origin = appends
      ? ite(present(first), fromEntry, fromRound)
      : isOverwritten
        ? ite(eq(counter, ZERO), fromEntry, and(eq(round, offset(counter, -1)), justBefore))
        : or(and(present(first), fromEntry), fromRound);
    this.know(handle, implies(present(head), origin), { looksBack: counter, depth: !head.list && onlyCounts ? 2 : 1 });
    if (!head.list) {
      const rebuilt = { handle, first: first.value, head: head.value, back: back.value, counter, goesOn: this.goesOn };
      this.know(handle, originsOfElements(m, rebuilt, this.widening.abstraction), { depth: 1, looksBack: counter });
    }
    if (appends) this.recordAppended(slot, siblings.get(SLOTS.length)?.handle);
  }

  /** A string that each round keeps or adds to still has its first value at the end where nothing is added. */
  private recordExtended({ handle, first, head, back }: Carried): void {
    const [was, is, next] = [first, head, back].map(({ value }) => sole(value));
    if (was?.kind !== "string" || is?.kind !== "string" || next?.kind !== "string" || was.term === EMPTY) return;
    for (const end of ["prefix", "suffix"] as const) {
      const keeps: (text: Term) => boolean = memoised((text: Term) => {
        if (text === is.term) return true;
        if (text.op === "ite") return text.args.slice(1).every(keeps);
        return text.op === "concat" && keeps(text.args.at(end === "prefix" ? 0 : -1)!);
      });
      if (keeps(next.term)) this.know(handle!, has(end, is.term, was.term), { depth: 1 });
    }
  }

  private earlierRound({ args }: Term): Term {
    return fresh("round", "Int", args, { low: 0, high: this.counter.high, roundOf: this.counter });
  }

  /** However it was moved since, an element was in the list before the loop, or a round brought it from elsewhere. */
  private recordRearranged(slot: Carried): void {
    const { handle, shape, first, head, back } = slot;
    const { m, counter, widening } = this;
    const [round, source, here] = [this.earlierRound(handle!), fresh("source", "Int", handle!.args), variable("slot")];
    const holdsAt = ({ list, value }: Slot): Term =>
      and(within(INDEX, list!.length), tie(m, shape, here, value, widening.abstraction));
    const isOld = (index: Term): Term =>
      and(within(index, head.list!.length), unchanged(at(head.list!, index), back.value));
    const brought = and(this.goesOn, holdsAt(back), not(any(indicesRead(slot).map(isOld))));
    const before = substitution([here, INDEX], [handle!, source])(holdsAt(first));
    const since = substitution([here, INDEX, counter], [handle!, source, round])(brought);
    const origin = or(before, and(lt(round, counter), since));
    // It takes two moves to swap.
    const maySwap = indicesRead(slot).filter((index) => !index.free.includes(INDEX)).length > 1;
    const known = maySwap ? ite(this.onlyPermuted(slot, isOld), this.amongFirst(slot), origin) : origin;
    this.know(handle!, implies(within(INDEX, head.list!.length), known), { looksBack: counter, depth: 1 });
  }

  /**
   * That no earlier round has put an element in two places, or brought one from elsewhere. The loop carries that as a
   * flag, for an invariant to show. In a round that does either, `a` and `b` are the places.
   */
  private onlyPermuted(slot: Carried, isOld: (index: Term) => Term): Term {
    const { m } = this;
    const [from, isPresent] = [indexRead(slot), within(INDEX, slot.back.list!.length)];
    const [a, b] = [m.fresh("index", "Int"), m.fresh("index", "Int")];
    const placed = (index: Term, term: Term): Term => substitute(term, INDEX, index);
    const isTwice = and(placed(b, isPresent), not(eq(a, b)), eq(placed(a, from), placed(b, from)));
    const spoils = and(placed(a, isPresent), or(not(placed(a, isOld(from))), isTwice));
    const owner = m.fresh("only permuted", "Bool");
    const [entry, head, back] = [flag(TRUE), flag(owner), flag(and(owner, not(spoils)))];
    this.flags.push({ name: "the flag for a list that is only reordered", entry, head, back, owner, role: "flag" });
    return owner;
  }

  /** That each element is one of those from before the loop, and no two are the same one. */
  private amongFirst({ handle, shape, first }: Carried): Term {
    const source = fresh("source", "Int", handle!.args);
    const inverse = eq(substitute(fresh("index from source", "Int", handle!.args), INDEX, source), INDEX);
    const isSame = tie(this.m, shape, handle!, at(first.list!, source), this.widening.abstraction);
    return and(within(source, first.list!.length), inverse, isSame);
  }

  /** The converse, for a list that only grows: what a round appended is still there. */
  private recordAppended({ handle, shape, head, back }: Carried, lengthHandle: Term | undefined): void {
    const { counter, last } = this;
    const [from, to] = [head.list!.length, back.list!.length];
    const stillThere = this.inEveryEarlierRound((n) => {
      const slot = substitution([counter, INDEX], [n, from])(handle!);
      const kept = tie(this.m, shape, slot, at(back.list!, from), this.widening.abstraction);
      return and(le(to, substitute(from, counter, n)), implies(lt(from, to), kept));
    });
    if (lengthHandle) return this.know(lengthHandle, stillThere, { depth: 2, looksBack: counter });
    define(last, substitute(implies(this.head.path.term, stillThere), counter, last), { depth: 2, closes: counter });
  }

  /** What holds of every Set and Map, and that a key stays in one from which nothing is deleted. */
  private recordTable(table: TableObject, slots: Map<Key, Carried>): void {
    const [position, elements, value, size] = [SLOTS.position, SLOTS.elements, SLOTS.value, SLOTS.size].map((name) =>
      slots.get(name),
    );
    const { keys } = table;
    const isKey = le(ZERO, table.position);
    const hasHoles = keys.rest?.some(({ alt }) => alt.kind === "hole");
    if (value?.handle) this.know(value.handle, eq(isKey, not(isHole(table.value))));
    if (size?.handle) this.know(size.handle, hasHoles ? le(table.size, keys.length) : eq(table.size, keys.length));
    if (!position?.handle || !elements?.handle || !keys.rest) return;

    if (
      keys.rest.every(({ alt }) =>
        ["string", "number", "boolean", "data", "any", "hole", "null", "undefined"].includes(alt.kind),
      )
    ) {
      const keyAt = (index: Term): Term => keyTerm(this.m, at(keys, index));
      this.know(position.handle, implies(isKey, and(lt(table.position, keys.length), eq(keyAt(table.position), KEY))), {
        depth: 2,
        looksBack: this.counter,
      });
      const listed = and(within(INDEX, keys.length), not(isHole(keys.rest)));
      this.know(elements.handle, implies(listed, eq(substitute(table.position, KEY, keyAt(INDEX)), INDEX)), {
        depth: 1,
      });
    }
    if (!elements.appends) return;
    const absent = (slot: Slot): Term => when(slot.value, (alt) => alt.kind === "number" && lt(alt.real, ZERO));
    const neverAdded = and(
      absent(position.first),
      this.inEveryEarlierRound(() => absent(position.back)),
    );
    this.know(position.handle, implies(not(isKey), neverAdded), { depth: 1, looksBack: this.counter });
  }
}

/** A number that a round does sums with, and does not just keep or replace. Only an invariant says much of that. */
function isWorkedOut(slot: Carried): boolean {
  const [head, back] = [sole(slot.head.value), sole(slot.back.value)];
  if (head?.kind !== "number") return false;
  const own = ownReads(slot)[0];
  const isChosen = (term: Term): boolean =>
    term === head.real || (term.op === "ite" ? term.args.slice(1).every(isChosen) : !subterms([term]).has(own!));
  return back?.kind !== "number" || !own || !isChosen(back.real);
}

/** The indices of the list's own elements that a round may leave somewhere in it. */
const indicesRead = (slot: Carried): Term[] => ownReads(slot).map(({ args }) => args.at(-1)!);

/** A guess at the index from which a round takes the element that it leaves at `INDEX`. */
function indexRead({ handle, back }: Carried): Term {
  const indexIn = memoised((term: Term): Term => {
    if (term.op === "ite") return ite(term.args[0]!, indexIn(term.args[1]!), indexIn(term.args[2]!));
    if (term.symbol === handle!.symbol) return term.args.at(-1)!;
    return term.symbol && term.args.length > 0 ? indexIn(term.args[0]!) : INDEX;
  });
  return back.value.reduce((rest, { guard, alt }) => ite(guard, termsOf(alt).map(indexIn)[0] ?? INDEX, rest), INDEX);
}

const termsOf = (alt: Alt): Term[] =>
  alt.kind === "number" ? [alt.real] : "term" in alt ? [alt.term] : "handle" in alt ? [alt.handle] : [];

/** Where what a round leaves in a slot is made of what it found there. */
function ownReads({ handle, back }: Carried, more: readonly Term[] = []): Term[] {
  const terms = back.value.flatMap(({ alt }) => termsOf(alt));
  return [...subterms([...terms, ...more], (term) => term.op !== "forall")].filter(
    ({ symbol }) => symbol === handle!.symbol,
  );
}
