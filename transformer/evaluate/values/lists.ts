// Sequences of any length, as values.
//
// Sound because each operation gives the element at every index exactly, as a function of that index.
import { add, lt, max, offset, subtract } from "../../smt/arithmetic.js";
import { eq, ite } from "../../smt/logic.js";
import { type Substitution, substitution } from "../../smt/substitute.js";
import { constant, numberOf, type Term, variable, ZERO } from "../../smt/term.js";
import type { List, Value } from "./types.js";
import { merge, NOTHING, rewrite, UNDEFINED } from "./value.js";

/** The index in `List.rest`. */
export const INDEX = variable("index");
export const MAX_LENGTH = 2 ** 32 - 1;
/** A list whose length is only bounded is spelled out up to this bound. */
const SPELLED_OUT = 64;

export const listOf = (items: readonly Value[]): List => ({
  length: constant(items.length),
  items,
  prefix: {},
  pool: {},
});

/** The list with this element at each index. */
export function tabulate(length: Term, element: (index: Term) => Value, atMost = length.high): List {
  const count = Math.min(atMost, length.high);
  if (count > (numberOf(length) === undefined ? SPELLED_OUT : 2 ** 14)) {
    return { length, items: [], rest: element(INDEX), prefix: {}, pool: {} };
  }
  return { ...listOf(Array.from({ length: Math.max(0, count) }, (_, i) => element(constant(i)))), length };
}

/** Meaningful for an index that is in range. */
export function at(list: List, index: Term): Value {
  const [first, last] = [Math.max(0, index.low), Math.min(list.items.length - 1, index.high)];
  let value =
    list.rest && index.high >= list.items.length ? rewrite(list.rest, substitution([INDEX], [index])) : NOTHING;
  for (let i = last; i >= first; i--) value = merge(eq(index, constant(i)), list.items[i]!, value);
  return value;
}

/** The most elements that the list can have. */
export const capacity = (list: List): number => Math.min(list.length.high, list.rest ? Infinity : list.items.length);

/** The elements, if their number is known. */
export function knownItems(list: List): readonly Value[] | undefined {
  const length = numberOf(list.length);
  if (length === undefined || (list.rest && length > list.items.length)) return undefined;
  return length === list.items.length ? list.items : list.items.slice(0, length);
}

/** Everything that may be an element. */
export const elementsOf = (list: List): Value[] => [...list.items, ...(list.rest ? [list.rest] : [])];

/** Whether it stands for many elements, and not for one value. */
export const variesByIndex = (element: Value): boolean => rewrite(element, substitution([INDEX], [ZERO])) !== element;

function written(list: List, index: Term, value: Value): Pick<List, "items" | "rest"> {
  const items = list.items.map((item, i) =>
    i < index.low || i > index.high ? item : merge(eq(index, constant(i)), value, item),
  );
  const reachesRest = list.rest && index.high >= items.length;
  return { items, rest: reachesRest ? merge(eq(INDEX, index), value, list.rest!) : list.rest };
}

export function push(list: List, value: Value): List {
  const { items, rest } = written(list, list.length, value);
  const extended = rest || list.length.high < items.length ? items : [...items, value];
  return { length: offset(list.length, 1), items: extended, rest, prefix: list.prefix, pool: {} };
}

/** For an index that is in range. */
export const replace = (list: List, index: Term, value: Value): List => ({
  length: list.length,
  ...written(list, index, value),
  prefix: {},
  pool: {},
});

/** Some of the elements, each at most once: at each index, the one from `source(index)`. */
export function select(list: List, length: Term, source: (index: Term) => Term): List {
  return { ...tabulate(length, (index) => at(list, source(index)), capacity(list)), pool: list.pool };
}

export function concat(a: List, b: List): List {
  const [first, second] = [knownItems(a), knownItems(b)];
  if (first && second) return { ...listOf([...first, ...second]), prefix: a.prefix };
  if (second && second.length <= SPELLED_OUT) return second.reduce(push, a);
  if (a.length === ZERO) return { ...b, prefix: a.prefix, pool: {} };
  const element = (index: Term): Value => merge(lt(index, a.length), at(a, index), at(b, subtract(index, a.length)));
  return { ...tabulate(add(a.length, b.length), element, capacity(a) + capacity(b)), prefix: a.prefix };
}

export function mergeLists(test: Term, a: List, b: List): List {
  if (a === b) return a;
  const spelled = Math.max(a.items.length, b.items.length);
  return {
    length: ite(test, a.length, b.length),
    items: Array.from({ length: spelled }, (_, i) => merge(test, at(a, constant(i)), at(b, constant(i)))),
    rest: a.rest && b.rest ? merge(test, a.rest, b.rest) : (a.rest ?? b.rest),
    prefix: a.prefix === b.prefix ? a.prefix : {},
    pool: a.pool === b.pool ? a.pool : {},
  };
}

export function mapList(list: List, f: (element: Value) => Value): List {
  const pool = list.pool.whole ? {} : list.pool;
  return { ...list, items: list.items.map((item) => f(item)), rest: list.rest && f(list.rest), pool };
}

export function rewriteList(list: List, f: Substitution): List {
  const { whole } = list.pool;
  const unchanged =
    whole && f(whole.length) === whole.length && elementsOf(whole).every((each) => rewrite(each, f) === each);
  const rewritten = { ...mapList(list, (element) => rewrite(element, f)), length: f(list.length) };
  return unchanged ? { ...rewritten, pool: list.pool } : rewritten;
}

/** The argument at a position: `undefined` if there are too few. */
export const argument = (args: List, position: number): Value =>
  merge(lt(constant(position), args.length), at(args, constant(position)), UNDEFINED);

/** The elements from a position on. */
export const dropFirst = (list: List, count: number): List =>
  select(list, max(ZERO, offset(list.length, -count)), (index) => offset(index, count));
