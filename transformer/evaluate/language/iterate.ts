// The iteration protocol, for `for...of`, spread and array patterns.
//
// Sound because a collection is read afresh in each round, as its iterator would, and a generator is run with the
// loop's body in place of each `yield`, which is the order in which the two really alternate.
import type { Fn, Node } from "../../ir/nodes.js";
import { eachProperty } from "../../ir/walk.js";
import { le, lt, min, multiply } from "../../smt/arithmetic.js";
import { and, eq, not } from "../../smt/logic.js";
import { length, textOf } from "../../smt/strings.js";
import { applyNamed, constant, FALSE, type Term, TRUE, ZERO } from "../../smt/term.js";
import { isUnread } from "../builtins/unread.js";
import { anyNumberOfTimes, repeat } from "../control/loops.js";
import { callUnread, escapedValue } from "../data/escape.js";
import { cases, keyTerm, load, store } from "../data/memory.js";
import { reach } from "../data/reach.js";
import { inside, lengthOf, unknown } from "../data/unknown.js";
import { PLACES } from "../data/weak-updates.js";
import { noteLook } from "../door/uses.js";
import { type Machine, REGIONS } from "../machine.js";
import { inPrelude } from "../prelude.js";
import { at, capacity, concat, listOf, mapList, mergeLists, push, tabulate } from "../values/lists.js";
import { ANY } from "../values/shapes.js";
import { valueAt } from "../values/tables.js";
import type { Alt, Data, GeneratorObject, List, ListObject, Ref, TableObject, Value } from "../values/types.js";
import { fillHole, isHole, keep, literal, merge, only, sole, string, UNDEFINED } from "../values/value.js";
import { awaitValue, leavingLater, newFrame, runBody } from "./functions.js";
import { noteSymbolKey } from "./keys.js";
import { isPolluted, polluted } from "./prototypes.js";
import { getKey } from "./read.js";

type Body = (item: Value) => void;

const notHole = (value: Value): Value => keep(value, (alt) => alt.kind !== "hole");

function overList(m: Machine, current: () => List, body: (element: Value) => void): void {
  repeat(m, {
    extent: () => ({ length: current().length, capacity: capacity(current()) }),
    round: (index, leave) => {
      const list = current();
      if (list.length.op === "const") m.count.decisions++;
      m.branch(not(lt(index, list.length)), leave);
      if (m.alive) body(at(list, index));
    },
  });
}

function overContainer(m: Machine, target: Ref | Data, body: Body): void {
  const contents = (): ListObject | TableObject => load(m, target) as ListObject | TableObject;
  const address = target.kind === "ref" ? target.address : target.region;
  const listed = (): List => {
    const object = contents();
    const own = object.kind === "list" ? object.list : object.keys;
    const escaped = m.simplify(m.peek(address)?.escaped ?? FALSE);
    if (escaped.value === false) return own;
    const handle = m.handle();
    const element = (index: Term): Value => unknown(ANY, inside("element", handle, index), REGIONS.escaped);
    return mergeLists(escaped, tabulate(lengthOf(handle), element), own);
  };
  const inherited = (element: Value): Value =>
    isHole(element) !== FALSE && isPolluted(m) ? polluted(m, m.fresh("index", "String")) : UNDEFINED;
  overList(m, listed, (element) => {
    const object = contents();
    if (object.kind === "list") return body(fillHole(element, inherited(element)));
    m.branch(not(isHole(element)), () => {
      const key = notHole(element);
      if (object.of === "Set") return body(key);
      const value = merge(
        m.peek(address)?.escaped ?? FALSE,
        escapedValue(m),
        notHole(valueAt(object, keyTerm(m, key))),
      );
      body(m.newList(listOf([key, value]), "entry"));
    });
  });
}

/** The code points of a string. */
function characters(text: Term): List {
  const known = textOf(text);
  if (known !== undefined) return listOf([...known].map(literal));
  const law = (count: Term, of: Term): Term => and(le(count, length(of)), le(length(of), multiply(constant(2), count)));
  const count = applyNamed("code points", "Int", [text], { low: 0, high: 2 ** 32, law });
  const oneOrTwo = (character: Term): Term => and(lt(ZERO, length(character)), le(length(character), constant(2)));
  return tabulate(count, (index) => string(applyNamed("code point", "String", [text, index], { law: oneOrTwo })));
}

function hasFinally(fn: Fn): boolean {
  let found = false;
  eachProperty(fn, (node) => void (found ||= node.kind === "finally"));
  return found;
}

function overGenerator(m: Machine, ref: Ref, body: Body, awaits: boolean): void {
  const generator = load(m, ref) as GeneratorObject;
  const { closure, self, args } = generator;
  if (closure.fn.async && !awaits) return void m.fail();
  m.branch(generator.started, () =>
    m.refuse("a generator or iterator that is looped over twice", "Spread it into an array first."),
  );
  if (m.activations.filter((each) => each.closure.fn === closure.fn).length > 8) {
    return void m.refuse(
      "a generator that recurses more than 8 deep",
      "Collect the items into an array with a loop or a plain function.",
    );
  }
  store(m, ref, { ...generator, started: TRUE }, [PLACES.variable]);
  const onYield = (value: Value): void => {
    const item = closure.fn.async ? awaitValue(m, value) : value;
    const { span, activations } = m;
    const mayReject = awaits && !closure.fn.async && value.some(({ alt }) => alt.kind === "promise");
    // Whether a rejection closes the generator depends on the version of Node.
    if (mayReject && activations.slice(depth).some((each) => hasFinally(each.closure.fn)))
      m.refuse(
        "`for await` over a generator that yields a promise and has a `finally`",
        "Make it an `async` generator.",
      );
    m.activations = activations.slice(0, depth);
    // What leaves the loop's body passes the generator's `finally` blocks, but is not for it to catch.
    const { jumps } = m.intercept(
      () => true,
      () => void (m.alive && body(item)),
    );
    m.jumps.push(...jumps.map((jump) => ({ ...jump, closing: (jump.closing ?? 0) + 1 })));
    Object.assign(m, { span, activations });
  };
  const depth = m.activations.length;
  m.activations.push({ closure, decisions: -1 });
  const { jumps } = m.intercept(
    (jump) => (jump.closing ?? 0) > 0,
    () => (m.alive ? runBody(m, closure, self, args, newFrame(closure, onYield)) : undefined),
  );
  m.activations.pop();
  m.jumps.push(...jumps.map((jump) => ({ ...jump, closing: jump.closing! - 1 })));
}

function overAlt(m: Machine, alt: Alt, body: Body, awaits: boolean): void {
  if (alt.kind === "string") {
    const list = characters(alt.term);
    return overList(m, () => list, body);
  }
  if (alt.kind === "data" && alt.region === REGIONS.escaped && alt.shape.kind !== "list") {
    noteLook(m, only(alt), Symbol.iterator);
    if (awaits) noteLook(m, only(alt), Symbol.asyncIterator);
    m.mayFail();
    return anyNumberOfTimes(m, () => body(callUnread(m)));
  }
  if (alt.kind === "data" && alt.shape.kind === "instance") {
    if (alt.shape.name !== "Iterator") m.mayFail();
    return anyNumberOfTimes(m, () => body(unknown(ANY, m.handle(), alt.region)));
  }
  if (alt.kind === "ambient") return void m.refuse(alt.construct, alt.instead);
  if (alt.kind === "promise" || alt.kind === "token") {
    const instead = "Await one page at a time, or call a method that collects them, such as `autoPagingToArray`.";
    return void m.refuse("a loop over a client's promise, stream or pages", instead);
  }
  if (alt.kind === "inherited" || alt.kind === "builtin") return m.mayFail();
  if (alt.kind !== "ref" && alt.kind !== "data") return void m.fail();
  const { kind } = alt.kind === "ref" ? m.peek(alt.address)! : alt.shape;
  if (awaits) noteLook(m, only(alt), Symbol.asyncIterator);
  if (kind === "list" || kind === "table") return overContainer(m, alt, body);
  if (kind === "generator") return overGenerator(m, alt as Ref, body, awaits);

  noteSymbolKey(m, "known");
  const own = awaits ? getKey(m, only(alt), Symbol.asyncIterator) : UNDEFINED;
  const method = sole(own)?.kind === "undefined" ? getKey(m, only(alt), Symbol.iterator) : own;
  cases(m, m.call(method, only(alt), listOf([])), (iterator) => {
    if (iterator.kind === "ref" && m.peek(iterator.address)!.kind === "generator")
      return overGenerator(m, iterator, body, awaits);
    m.refuse("an iterator with a hand-written `next`", "Write it as a generator.");
  });
}

/** Whatever unread code gives may be a string. Its characters are then as unknown as any other element would be. */
function iterableCases(m: Machine, iterable: Value, handle: (alt: Alt) => void): Value {
  const isEscaped = isUnread(iterable);
  return cases(m, iterable, (alt) => {
    if (!isEscaped || alt.kind !== "string") return handle(alt);
    const own = m.handle();
    const element = (index: Term): Value => unknown(ANY, inside("element", own, index), REGIONS.escaped);
    cases(m, m.newList(tabulate(lengthOf(own), element)), handle);
  });
}

export function iterate(m: Machine, iterable: Value, body: Body, awaits = false): void {
  if (!awaits) return void iterableCases(m, iterable, (alt) => overAlt(m, alt, body, false));
  const awaiting: Body = (item) => {
    const value = awaitValue(m, item);
    if (m.alive) body(value);
  };
  const loop = (): Value => iterableCases(m, iterable, (alt) => overAlt(m, alt, awaiting, true));
  // However the loop ends, it awaits the iterator's last answer or its closing.
  leavingLater(m, (jump) => jump.kind !== "stall", loop);
  if (m.alive) awaitValue(m, UNDEFINED);
}

/** Whether code of the program's own may run between one item and the next. */
const isLazy = (m: Machine, iterable: Value): boolean =>
  iterable.some(({ alt }) => {
    const object = alt.kind === "ref" ? m.peek(alt.address)! : undefined;
    return object?.kind === "record" || (object?.kind === "generator" && !inPrelude(object.closure.fn.span));
  });

/** Refuses an array pattern that could tell that its items are taken before they are stored. */
export function checkPattern(m: Machine, pattern: Node<"take">, iterable: Value): void {
  const refuse = (construct: string): Value => m.refuse(construct, "Spread it into an array first.");
  if (isLazy(m, iterable)) {
    if (pattern.isInterleaved) refuse("an array pattern that does more than declare names, on a generator");
    if ([...reach(m, [iterable]).alts].some(({ kind }) => kind === "unset"))
      refuse("an array pattern on a generator that can see a variable before its declaration");
  }
  if (!pattern.isRepeated) return;
  cases(m, iterable, (alt) => {
    const kind = alt.kind === "ref" ? m.peek(alt.address)!.kind : alt.kind === "data" && alt.shape.kind;
    if (kind === "generator") refuse("an array pattern that runs code between the items of an iterator");
    if (kind !== "table") return;
    const { keys, size } = load(m, alt as Ref | Data) as TableObject;
    m.branch(not(eq(keys.length, size)), () =>
      refuse("an array pattern that runs code, on a Set or a Map that has lost a key"),
    );
  });
}

/** Appends the items of an iterable, or the first `count` of them, to a list that nothing else can reach yet. */
export function appendAll(m: Machine, into: Ref, iterable: Value, count?: number): void {
  const current = (): ListObject => m.peek(into.address) as ListObject;
  const extend = (list: List): void => m.put(into.address, { ...current(), list });
  iterableCases(m, iterable, (alt) => {
    const isList =
      alt.kind === "ref" ? m.peek(alt.address)!.kind === "list" : alt.kind === "data" && alt.shape.kind === "list";
    if (isList) {
      const whole = mapList((load(m, alt as Ref | Data) as ListObject).list, (element) => fillHole(element, UNDEFINED));
      const taken =
        count === undefined ? whole : tabulate(min(whole.length, constant(count)), (index) => at(whole, index), count);
      return extend(concat(current().list, taken));
    }
    const target = {};
    m.landing(target, () => {
      if (count === 0) return m.refuse("an empty array pattern on something other than an array", "Leave it out.");
      iterate(m, only(alt), (item) => {
        extend(push(current().list, item));
        if (count !== undefined)
          m.branch(eq(current().list.length, constant(count)), () =>
            m.jump({ kind: "leave", target, value: UNDEFINED }),
          );
      });
    });
  });
}
