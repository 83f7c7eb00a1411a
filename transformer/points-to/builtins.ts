// What the platform's functions do with the program's things. An allowlist: the arguments of one that
// has neither a case here nor `readsOnly` in its row escape.
import { readsOnly } from "../models/builtins.js";
import type { Call } from "./call.js";
import { noteExotic } from "./exotic.js";
import { Cell, type Thing } from "./graph.js";
import { LATER_PROTOTYPE } from "./heap.js";
import { returnsParsed } from "./methods.js";
import { callIfCode, callKeep, callMayRun, callPure } from "./models.js";

const REDEFINES = /^(Object|Reflect)\.(defineProperty|defineProperties|setPrototypeOf|set|deleteProperty)$/;

export function isErrorClass(name: string): boolean {
  return /^(Eval|Range|Reference|Syntax|Type|URI)?Error$/.test(name);
}

/** Calls or constructs the built-in `name`. */
export function callBuiltin(call: Call, name: string): void {
  const { heap, span } = call;
  const primitive = heap.only(heap.primitive);
  const items = (): Cell => heap.items(call.arg(0), span);
  const settled = (): Cell => heap.awaited(items(), span);
  noteExotic(call, name);
  // A subclass that inherits one of these gets an instance of its own from it.
  if (/^(Array|Promise)\.\w+$/.test(name) && call.receiver)
    heap.watch(call.receiver, ({ kind }) => (kind === "class" || kind === "function") && call.unseen(call.receiver!));
  // The error of a failed assertion holds its operands.
  if (name.startsWith("node:assert")) heap.lend(call.argsFrom(0));
  // It changes what later imports load.
  if (/^node:module\..*\bregister(Hooks)?$/.test(name)) heap.touch(heap.builtin("node:module"), undefined, call);
  const gives = readsOnly(name);
  if (gives) return call.returns(gives === "primitive" && call.site?.kind !== "new" ? primitive : call.make("native"));
  // A method of the environment may give it back, and the index must not lose track of that.
  if (/^(node:)?process\.env\./.test(name)) call.returns(heap.only(heap.builtin("process.env")));
  if (isErrorClass(name))
    return heap.store(call.returnsNew("record", primitive), "cause", heap.read(call.arg(1), "cause"));
  if (name === "Object.setPrototypeOf") return setPrototype(call);
  if (REDEFINES.test(name)) {
    // `Reflect.set` writes to its receiver, if it is given one.
    for (const target of [call.arg(0), call.arg(3)])
      heap.watch(target, (thing) => heap.touch(thing, undefined, { span }));
    return call.unseen();
  }
  if (/\.(call|apply|bind)$/.test(name)) noteForwarded(call, name);
  switch (name) {
    case "process.getBuiltinModule": {
      const module = call.site?.kind === "invoke" ? call.site.args[0] : undefined;
      if (module?.kind !== "literal") return call.unseen();
      return call.returns(heap.builtin(`node:${String(module.value).replace(/^node:/, "")}`));
    }
    case "JSON.stringify":
      // A replacer is handed every part of the value.
      heap.watch(call.arg(1), ({ kind }) => kind !== "primitive" && kind !== "array" && call.unseen());
      return call.returns(primitive);
    case "JSON.parse":
      return call.hasArg(1) ? call.unseen() : returnsParsed(call);
    case "<pure>":
      return callPure(call);
    case "<mayRun>":
      return callMayRun(call);
    case "<ifCode>":
      return callIfCode(call);
    case "<keep>":
      return callKeep(call);
    case "<withMembers>":
      heap.watch(call.arg(0), (fn) => heap.read(call.arg(1), undefined, fn.loose));
      return call.returns(call.arg(0));
    case "<ifGiven>":
      return heap.watch(call.arg(0), () => call.first("then") && call.callBack(call.arg(1), { listed: [] }));
    case "<forget>":
      heap.lend(call.argsFrom(0));
      call.returns(heap.awaited(call.argsFrom(0), span));
      return returnsParsed(call);
    case "<anyData>":
    case "structuredClone":
      return returnsParsed(call);
    case "Object.keys":
    case "Object.getOwnPropertyNames":
      return void call.returnsNew("array", primitive);
    case "Object.values":
      return void call.returnsNew("array", ownValues(call));
    case "Object.entries":
      return void call.returnsNew(
        "array",
        heap.only(heap.pair(call.make("array", "pair"), primitive, ownValues(call))),
      );
    case "Object.fromEntries":
      return heap.store(call.returnsNew("record"), undefined, heap.read(items(), "1"));
    case "Object.freeze":
    case "Object.seal":
      return call.returns(call.arg(0));
    case "Object.assign":
      return assign(call);
    case "Object.create":
      heap.watch(call.argsFrom(0), () => call.unseen());
      return void call.returnsNew("record");
    case "Object.getPrototypeOf":
    case "Reflect.getPrototypeOf":
      return call.returns(heap.read(call.arg(0), "__proto__"));
    case "Array":
    case "Array.of":
      return void call.returnsNew("array", call.argsFrom(0));
    case "Array.from":
      return arrayFrom(call);
    case "Set":
    case "WeakSet":
      return void call.returnsNew("set", items());
    case "Map":
    case "WeakMap": {
      const entries = items();
      return void heap.read(entries, "0", heap.keysOf(call.returnsNew("map", heap.read(entries, "1"))));
    }
    case "node:async_hooks.AsyncLocalStorage":
      call.returnsNew("native");
      return void call.heap.escape(call.argsFrom(0), span);
    case "RegExp":
      return regExp(call);
    case "Promise":
      return promise(call);
    case "Promise.resolve":
      return void call.returnsNew("promise", call.arg(0));
    case "Promise.race":
    case "Promise.any":
      return void call.returnsNew("promise", settled());
    case "Promise.all":
      heap.flow(settled(), call.make("array", "all").loose);
      return void call.returnsNew("promise", heap.only(call.make("array", "all")));
    case "Promise.allSettled": {
      const outcome = call.make("record", "outcome");
      heap.store(outcome, "status", primitive);
      heap.store(outcome, "value", settled());
      heap.store(outcome, "reason", heap.only(heap.unknown));
      heap.add(call.make("array", "all").loose, outcome);
      return void call.returnsNew("promise", heap.only(call.make("array", "all")));
    }
    default:
      return call.unseen(...(call.receiver ? [call.receiver] : []));
  }
}

/** A built-in that writes, and is called by way of `call` or its kin, may write to any built-in that it is given. */
function noteForwarded(call: Call, name: string): void {
  const { heap } = call;
  const note = (callee: string): void => {
    if (callee !== "Object.assign" && !REDEFINES.test(callee)) return;
    const given = heap.union(call.argsFrom(1));
    heap.watch(given, (thing) => {
      if (thing.kind === "array") heap.flow(thing.all, given);
      if (thing.kind === "builtin" && thing.name !== "Object") heap.touch(thing, undefined, call);
    });
  };
  note(name.replace(/\.\w+$/, ""));
  heap.watch(call.arg(0), (thing) => thing.kind === "builtin" && note(thing.name));
}

function ownValues(call: Call): Cell {
  const copy = call.make("record", "copy");
  call.heap.copy(call.arg(0), copy);
  return copy.all;
}

/** The object is lost track of. A class whose prototype it gets is only as exposed as by an instance that escapes. */
function setPrototype(call: Call): void {
  const { heap, span } = call;
  heap.watch(call.arg(0), (thing) => {
    heap.touch(thing, undefined, { span });
    if (thing.inherits) heap.flow(call.arg(1), heap.field(thing, LATER_PROTOTYPE));
  });
  heap.watch(call.arg(1), (parent) => {
    if (parent.kind !== "prototype") return heap.escapeThing(parent, span);
    for (const part of [parent, parent.owner!.parts!.instance]) heap.escapeThing(part, span, "held");
  });
  heap.escape(call.arg(0), span);
  call.returns(heap.unknown);
}

function assign(call: Call): void {
  const { heap } = call;
  const merged = call.make("record", "merged");
  heap.copy(call.argsFrom(1), merged);
  heap.watch(call.arg(0), (target) => {
    // Its wrapper has the sources' properties.
    if (target.kind === "primitive") return call.returns(merged);
    heap.eachField(merged, (key, cell) => heap.watch(cell, () => heap.writeTo(target, key, cell, call)));
    heap.watch(merged.loose, (thing) => heap.writeTo(target, undefined, heap.only(thing), call));
    // A property may hold null, which is no thing, so every source counts as a write to some property.
    heap.touch(target, undefined, call);
  });
  call.returns(call.arg(0));
}

function arrayFrom(call: Call): void {
  const { heap } = call;
  const items = new Cell();
  const iterables = new Cell();
  const isArrayLike = (thing: Thing): boolean => thing.kind === "record" && thing.fields.has("length");
  heap.watch(call.arg(0), (thing) =>
    isArrayLike(thing) && thing.fields.size === 1 ? heap.flow(thing.all, items) : heap.add(iterables, thing),
  );
  heap.items(iterables, call.span, items);
  const mapped = call.callBack(call.arg(1), { listed: [items, heap.only(heap.primitive)] }, call.arg(2));
  call.returnsNew("array", items, mapped);
}

/** A regular expression's `name` is its flags. Flags that are not written out may be any. */
function regExp(call: Call): void {
  const made = call.returnsNew("regexp");
  const flags = call.site?.kind === "new" || call.site?.kind === "call" ? call.site.args[1] : undefined;
  if (call.hasArg(1)) made.name = flags?.kind === "literal" ? String(flags.value) : "gy";
  else call.heap.watch(call.arg(0), ({ kind }) => kind !== "primitive" && (made.name = "gy"));
}

function promise(call: Call): void {
  const { heap } = call;
  const resolve = call.make("function", "resolve");
  resolve.signature ??= { params: [call.returnsNew("promise").loose], result: new Cell(), captures: [] };
  call.callBack(call.arg(0), { listed: [heap.only(resolve), heap.only(heap.unknown)] });
}
