// The array methods that move elements about. Those that call back are in the prelude.
//
// Sound because each gives the new length, and the element at each index, exactly; or for `sort`, any permutation.
import { add, lt, max, offset, subtract, within } from "../../smt/arithmetic.js";
import { and, eq, ite, not } from "../../smt/logic.js";
import { constant, FALSE, type Term, ZERO } from "../../smt/term.js";
import { escape } from "../data/escape.js";
import { cases, load, resolve, store } from "../data/memory.js";
import { PLACES } from "../data/weak-updates.js";
import { noteLook } from "../door/uses.js";
import { isKind, toNumber } from "../language/convert.js";
import { shuffled } from "../language/enumerate.js";
import type { Machine } from "../machine.js";
import * as lists from "../values/lists.js";
import { at, concat, dropFirst, elementsOf, knownItems, listOf, select, tabulate } from "../values/lists.js";
import { isInteger, toCount } from "../values/numbers.js";
import type { Alt, Data, List, ListObject, Ref, Value } from "../values/types.js";
import {
  boolean,
  fillHole,
  HOLE,
  integer,
  known,
  knownNumber,
  literal,
  merge,
  sole,
  UNDEFINED,
  when,
} from "../values/value.js";
import { clamp, type Invocation, type Native, type Natives, relative, under, wholeOr } from "./native.js";

export function isList(m: Machine, alt: Alt): alt is Ref | Data {
  return (alt.kind === "ref" ? m.peek(alt.address)!.kind : alt.kind === "data" && alt.shape.kind) === "list";
}

/** `become` gives the array new contents, and names the values that are new to it. */
type Method = (m: Machine, list: List, call: Invocation, become: (list: List, ...added: Value[]) => void) => Value;

const onList =
  (method: Method, receiver = (call: Invocation): Value => call.self): Native =>
  (m, call) =>
    cases(m, receiver(call), (alt) => {
      if (!isList(m, alt))
        return m.refuse("an array method on something that is not an array", "Convert it with `Array.from`.");
      const object = load(m, alt) as ListObject;
      return method(m, object.list, call, (list, ...added) =>
        store(m, alt, { ...object, list }, [PLACES.elements, ...added]),
      );
    });

const part = (list: List, start: Term, end: Term): List =>
  select(list, max(ZERO, subtract(end, start)), (index) => add(index, start));

function removeOne(fromEnd: boolean): Method {
  return (_, list, __, become) => {
    const rest = max(ZERO, offset(list.length, -1));
    become(fromEnd ? { ...list, length: rest, prefix: {} } : dropFirst(list, 1));
    return merge(lt(ZERO, list.length), fillHole(at(list, fromEnd ? rest : ZERO), UNDEFINED), UNDEFINED);
  };
}

/** Only an array with holes can be longer than memory allows. Some of `changed` is written before it throws. */
function failIfTooLong(m: Machine, next: List, ...changed: Value[]): void {
  if (!elementsOf(next).some((element) => element.some(({ alt }) => alt.kind === "hole"))) return;
  m.branch(lt(constant(lists.MAX_LENGTH), next.length), () => {
    escape(m, ...changed);
    m.fail();
  });
}

function insert(atEnd: boolean): Method {
  return (m, list, { self, args }, become) => {
    const next = atEnd ? concat(list, args) : { ...concat(args, list), prefix: {} };
    failIfTooLong(m, next, self, ...elementsOf(args));
    become(next, ...elementsOf(args));
    return integer(next.length);
  };
}

const splice: Method = (m, list, { self, arg, args }, become) => {
  const start = relative(m, arg(0), list.length, ZERO);
  const asked = ite(eq(args.length, constant(1)), list.length, wholeOr(m, arg(1), ZERO));
  const count = clamp(asked, subtract(list.length, start));
  const added = dropFirst(args, 2);
  const kept = select(list, subtract(list.length, count), (index) => ite(lt(index, start), index, add(index, count)));
  const next =
    added.length === ZERO
      ? kept
      : concat(concat(part(list, ZERO, start), added), part(list, add(start, count), list.length));
  if (added.length !== ZERO) failIfTooLong(m, next, self, ...elementsOf(added));
  become({ ...next, prefix: {} }, ...elementsOf(added));
  return m.newList(select(list, count, (index) => add(index, start)));
};

const fill: Method = (m, list, { self, arg }, become) => {
  const [start, end] = [relative(m, arg(1), list.length, ZERO), relative(m, arg(2), list.length, list.length)];
  const whole = start === ZERO && end === list.length;
  const element = (index: Term): Value =>
    whole ? arg(0) : merge(and(not(lt(index, start)), lt(index, end)), arg(0), at(list, index));
  become(tabulate(list.length, element, lists.capacity(list)), arg(0));
  return self;
};

class Undecided extends Error {}

/** Sorts by JavaScript's own algorithm, if every comparison has a known answer. */
const sortExactly: Method = (m, list, { arg }, become) => {
  const items = knownItems(list);
  if (!items || items.some((item) => item.some(({ alt }) => alt.kind === "hole" || alt.kind === "undefined")))
    return literal(false);
  const compare = (a: Value, b: Value): number => {
    const [x, y] = [a, b].map((item) => known(item));
    const byText =
      x && y ? (String(x.value) < String(y.value) ? -1 : Number(String(x.value) > String(y.value))) : undefined;
    const order =
      sole(arg(1))?.kind === "undefined" ? byText : knownNumber(toNumber(m, m.call(arg(1), UNDEFINED, listOf([a, b]))));
    if (order === undefined || !m.alive) throw new Undecided();
    return order;
  };
  const undo = m.checkpoint();
  const [{ heap }, steps] = [m.state, m.trace.length];
  try {
    const sorted = items.toSorted(compare);
    // Engines differ in which pairs they compare, which only a comparison with side effects could tell.
    const pure =
      m.mode.script ||
      (heap.differences(m.state.heap).every((address) => !heap.get(address)) && m.trace.length === steps);
    if (!pure) throw new Undecided();
    become({ ...listOf(sorted), pool: list.pool });
    return literal(true);
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    undo();
    return literal(false);
  }
};

const construct: Native = (m, { arg, args }) =>
  m.branch(
    and(eq(args.length, constant(1)), isKind(arg(0), "number")),
    () => {
      const length = toNumber(m, arg(0));
      m.failIf(not(and(isInteger(length), within(length.real, constant(lists.MAX_LENGTH + 1)))));
      return m.newList(tabulate(toCount(length), () => HOLE));
    },
    () => m.newList(dropFirst(args, 0)),
  );

export const ARRAY_NATIVES: Natives = {
  Array: construct,
  "new Array": construct,
  "Array.of": (m, { args }) => m.newList(dropFirst(args, 0)),
  "Array.isArray": (m, { arg }) =>
    boolean(
      when(
        resolve(m, arg(0)),
        (alt) => isList(m, alt) || (["ambient", "inherited", "builtin"].includes(alt.kind) ? m.coin() : FALSE),
      ),
    ),
  ...under("Array.prototype", {
    push: onList(insert(true)),
    unshift: onList(insert(false)),
    pop: onList(removeOne(true)),
    shift: onList(removeOne(false)),
    splice: onList(splice),
    fill: onList(fill),
    slice: onList((m, list, { arg }) =>
      m.newList(part(list, relative(m, arg(0), list.length, ZERO), relative(m, arg(1), list.length, list.length))),
    ),
    reverse: onList((_, list, { self }, become) => {
      become(select(list, list.length, (index) => subtract(offset(list.length, -1), index)));
      return self;
    }),
  }),
  "<noteSpreading>": (m, { args }) => {
    for (const value of elementsOf(args)) noteLook(m, value, Symbol.isConcatSpreadable);
    return UNDEFINED;
  },
  "<range>": (m, { arg }) => m.newList(tabulate(toCount(toNumber(m, arg(0))), integer), "range"),
  "<append>": onList(
    (m, list, { arg }) => {
      const into = sole(arg(0)) as Ref;
      const object = m.peek(into.address) as ListObject;
      const next = concat(object.list, list);
      failIfTooLong(m, next);
      m.put(into.address, { ...object, list: next });
      return UNDEFINED;
    },
    ({ arg }) => arg(1),
  ),
  "<sortExactly>": onList(sortExactly, ({ arg }) => arg(0)),
  "<refillShuffled>": onList(
    (m, list, { arg }, become) => {
      const sorted = shuffled(m, (load(m, sole(arg(1)) as Ref) as ListObject).list);
      m.branch(not(eq(sorted.length, list.length)), () =>
        m.refuse("a comparison that changes the array being sorted", "Only compare."),
      );
      become(sorted);
      return UNDEFINED;
    },
    ({ arg }) => arg(0),
  ),
};
