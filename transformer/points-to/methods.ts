// What the methods of built-in objects do with the program's things. An allowlist: a method that is
// not listed changes its receiver, and lets its arguments escape.
import type { Call } from "./call.js";
import { Cell, type Key, type Kind, SYMBOL } from "./graph.js";

/** All the receivers of one kind at one call. A model runs once for them together. */
export interface Receivers {
  kind: Kind;
  things: Cell;
}

/** `items` are the receivers' elements. */
type Model = (call: Call, items: Cell, receiver: Receivers) => void;

const MODELS = new Map<string, Model>();

function model(names: string, behaviour: Model): void {
  for (const name of names.split(" ")) MODELS.set(name, behaviour);
}

function change(call: Call, receiver: Receivers, stored = new Cell()): void {
  const { heap } = call;
  heap.watch(receiver.things, (thing) => {
    heap.writeTo(thing, undefined, stored, call);
    // Its elements may have moved.
    if (thing.kind === "array" && thing.protection !== "frozen") heap.flow(thing.all, thing.loose);
  });
}

function keys({ heap }: Call, items: Cell, receiver: Receivers): Cell {
  if (receiver.kind === "map") {
    const found = new Cell();
    heap.watch(receiver.things, (map) => heap.flow(heap.keysOf(map), found));
    return found;
  }
  return receiver.kind === "array" ? heap.only(heap.primitive) : items;
}

function visit(call: Call, items: Cell, receiver: Receivers): Cell {
  const listed = [items, keys(call, items, receiver), receiver.things];
  return call.callBack(call.arg(0), { listed }, call.arg(1));
}

/** Each of `values`, and the elements of those that are arrays; with `deep`, at any depth. */
function flattened({ heap }: Call, values: Cell, deep = false): Cell {
  const flat = heap.union(values);
  heap.watch(
    deep ? flat : values,
    (thing) =>
      (["array", "parsed"].includes(thing.kind) || thing.fields.has(`${SYMBOL}isConcatSpreadable`)) &&
      heap.flow(thing.all, flat),
  );
  return flat;
}

const primitive = (call: Call): void => call.returns(call.heap.primitive);
const sequenceKind = (receiver: Receivers): "array" | "iterator" =>
  receiver.kind === "iterator" ? "iterator" : "array";

model("includes indexOf lastIndexOf join has toString hasOwnProperty", primitive);
// An array hands the arguments to each element's own method.
model("toLocaleString", (call, items) => {
  const methods = call.heap.read(items, "toLocaleString");
  call.heap.watch(methods, (method) => method.signature && call.callBack(call.heap.only(method), call.args));
  primitive(call);
});
model("isSubsetOf isSupersetOf isDisjointFrom", primitive);
model("at get", (call, items) => call.returns(items));
model("slice toReversed toArray", (call, items) => call.returnsNew("array", items));
model("with toSpliced", (call, items) => call.returnsNew("array", items, call.argsFrom(1)));
model("concat", (call, items) => call.returnsNew("array", items, flattened(call, call.argsFrom(0))));
model("flat", (call, items) => call.returnsNew("array", flattened(call, items, true)));
model("union intersection difference symmetricDifference", (call, items) =>
  call.returnsNew("set", items, call.heap.read(call.arg(0), undefined)),
);
model("values take drop", (call, items) => call.returnsNew("iterator", items));
model(`${SYMBOL}iterator`, (call, _, receiver) =>
  call.returnsNew("iterator", call.heap.items(receiver.things, call.span)),
);
model("keys", (call, items, receiver) => call.returnsNew("iterator", keys(call, items, receiver)));
model("entries", (call, items, receiver) => {
  const pair = call.heap.pair(call.make("array", "pair"), keys(call, items, receiver), items);
  call.returnsNew("iterator", call.heap.only(pair));
});
model("next", (call, items) => {
  call.heap.escape(call.argsFrom(0), call.span);
  call.returnsNew("record", items, call.heap.only(call.heap.primitive));
});

model("forEach some every findIndex findLastIndex", (call, items, receiver) => {
  visit(call, items, receiver);
  primitive(call);
});
model("find findLast", (call, items, receiver) => {
  visit(call, items, receiver);
  call.returns(items);
});
model("filter", (call, items, receiver) => {
  visit(call, items, receiver);
  call.returnsNew(sequenceKind(receiver), items);
});
model("map", (call, items, receiver) => call.returnsNew(sequenceKind(receiver), visit(call, items, receiver)));
model("flatMap", (call, items, receiver) => {
  const results = visit(call, items, receiver);
  if (receiver.kind === "iterator") call.returnsNew("iterator", call.heap.items(results, call.span));
  else call.returnsNew("array", flattened(call, results));
});
model("reduce reduceRight", (call, items, receiver) => {
  const { heap } = call;
  const total = heap.union(call.arg(1), ...(call.args.listed.length > 1 ? [] : [items]));
  heap.flow(call.callBack(call.arg(0), { listed: [total, items, heap.only(heap.primitive), receiver.things] }), total);
  call.returns(total);
});
model("toSorted", (call, items) => {
  call.callBack(call.arg(0), { listed: [items, items] });
  call.returnsNew("array", items);
});

model("sort reverse copyWithin", (call, items, receiver) => {
  call.callBack(call.arg(0), { listed: [items, items] });
  change(call, receiver);
  call.returns(receiver.things);
});
model("push unshift delete clear", (call, _, receiver) => {
  change(call, receiver, receiver.kind === "map" || receiver.kind === "set" ? undefined : call.argsFrom(0));
  primitive(call);
});
model("add fill", (call, _, receiver) => {
  change(call, receiver, call.arg(0));
  call.returns(receiver.things);
});
model("set", (call, _, receiver) => {
  if (receiver.kind === "map")
    call.heap.watch(receiver.things, (map) => call.heap.flow(call.arg(0), call.heap.keysOf(map)));
  change(call, receiver, receiver.kind === "map" ? call.arg(1) : call.argsFrom(0));
  call.returns(receiver.things);
});
model("pop shift", (call, items, receiver) => {
  change(call, receiver);
  call.returns(items);
});
model("splice", (call, items, receiver) => {
  change(call, receiver, call.argsFrom(2));
  call.returnsNew("array", items);
});

model("then", (call, _, receiver) => settle(call, receiver, call.arg(0), call.arg(1)));
model("catch finally", (call, _, receiver) => settle(call, receiver, new Cell(), call.arg(0)));

function settle(call: Call, receiver: Receivers, onValue: Cell, onError: Cell): void {
  const { heap } = call;
  const value = heap.awaited(receiver.things, call.span);
  const handled = call.callBack(onValue, { listed: [value] });
  call.returnsNew("promise", value, handled, call.callBack(onError, { listed: [heap.only(heap.unknown)] }));
}

const STRING_LISTS = /^(split|match|matchAll|exec)$/;
const NATIVE_READERS = /^(get|to[A-Z]|format|resolved|has|compare|select|valueOf|encode$|entries|keys|values)/;

/** Calls the built-in method `key` of `receiver`. */
export function callMethod(call: Call, receiver: Receivers, key: Key): void {
  const { heap } = call;
  const { kind } = receiver;
  const isShapeless = kind === "data" || kind === "parsed";
  const name = key ?? "";
  const behaviour = kind === "primitive" || kind === "native" || kind === "regexp" ? undefined : MODELS.get(name);
  if (behaviour) {
    const items = new Cell();
    heap.watch(receiver.things, (thing) =>
      heap.flow(kind === "data" ? heap.only(thing) : kind === "map" ? thing.loose : thing.all, items),
    );
    return behaviour(call, items, receiver);
  }

  if (kind === "regexp")
    heap.watch(receiver.things, (thing) => thing.isStateless || heap.touch(thing, "lastIndex", { span: call.span }));
  const isText = kind === "primitive" || isShapeless;
  const isRegExp = (kind === "regexp" || isShapeless) && /^(test|exec|toString)$/.test(name);
  if (isRegExp || (isText && name !== "constructor" && (name in String.prototype || name in Number.prototype))) {
    if (name.startsWith("replace")) call.callBack(call.arg(1), { listed: [], spread: heap.only(heap.data) });
    if (/^(replace|split|match|search)/.test(name)) askPattern(call, name.replace("replaceAll", "replace"));
    if (name === "valueOf") call.returns(receiver.things);
    return STRING_LISTS.test(name) ? returnsParsed(call) : primitive(call);
  }
  // Those of an AsyncLocalStorage. A proof takes its store to be arbitrary, so replacing that changes nothing.
  if (kind === "native" && /^(run|enterWith|exit|getStore)$/.test(name)) return call.unseen();
  if ((kind === "native" || isShapeless) && NATIVE_READERS.test(name)) return returnsParsed(call);
  // A primitive has no other method, so the call throws. But a built-in function may have passed for one.
  if (kind === "primitive" && key !== undefined && !(name in Function.prototype)) return;
  heap.watch(receiver.things, (thing) => heap.touch(thing, undefined, call));
  call.unseen(receiver.things);
}

/** A pattern may do the work with a method of its own, which is handed the other arguments. */
function askPattern(call: Call, name: string): void {
  const { heap } = call;
  heap.watch(heap.read(call.arg(0), SYMBOL + name), ({ signature }) => signature && call.unseen());
  // It may be one that the index has lost track of.
  heap.watch(call.arg(0), ({ kind, fields }) => kind === "record" && fields.has(SYMBOL + name) && call.unseen());
}

export function returnsParsed(call: Call): void {
  const { heap } = call;
  call.returnsNew("parsed", heap.only(call.make("parsed")), heap.only(heap.primitive));
}
