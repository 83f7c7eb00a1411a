// Calls: passes arguments to every thing that may be the callee, and its results back.
import { callBuiltin, isErrorClass } from "./builtins.js";
import type { Call } from "./call.js";
import { Cell, type Key, type Signature, type Thing } from "./graph.js";
import { callMethod } from "./methods.js";

export function dispatch(callees: Cell, call: Call): void {
  call.heap.watch(callees, (callee) => callThing(callee, call));
}

function callThing(callee: Thing, call: Call): void {
  const { heap } = call;
  if (callee.signature) return enter(callee.signature, call, call.receiver);
  switch (callee.kind) {
    case "builtin":
      return callBuiltin(call, callee.name);
    case "api":
      return callApi(callee, call);
    case "unread":
      if (call.receiver) heap.escape(call.receiver, call.span);
      return callUnread(call);
    case "unknown":
    case "data":
    case "parsed":
    case "native":
      return call.unseen(...(call.receiver ? [call.receiver] : []));
  }
}

function enter(signature: Signature, call: Call, receiver: Cell | undefined): void {
  const { heap } = call;
  for (const [index, param] of signature.params.entries()) if (call.hasArg(index)) heap.flow(call.arg(index), param);
  if (signature.rest) heap.flow(call.argsFrom(signature.params.length), signature.rest);
  if (signature.self && receiver) heap.flow(receiver, signature.self);
  call.returns(signature.result);
}

function callUnread(call: Call): void {
  if (call.first("escape")) call.heap.escape(call.argsFrom(0), call.span);
  call.returnsNew("unread");
}

/**
 * The runtime copies or only reads what it is given. A function of ts-surety has a `name`; what one
 * makes has none, and calling that gives data, as an effect does.
 */
function callApi(callee: Thing, call: Call): void {
  const { heap } = call;
  if (callee.name !== "guaranteed") return call.returns(callee.name ? call.make("api") : heap.data);
  heap.watch(call.arg(1), ({ signature }) => signature && supplyData(call, signature));
  call.returns(call.arg(1));
}

export function supplyData({ heap }: Pick<Call, "heap">, { params, rest }: Signature): void {
  for (const cell of [...params, rest]) if (cell) heap.add(cell, heap.data);
}

/** `objects[key](...)`. */
export function invoke(objects: Cell, key: Key, call: Call): void {
  const { heap } = call;
  heap.watch(objects, (thing) => {
    const receiver = heap.only(thing);
    const callStored = (methods: Cell): void => call.returns(call.callBack(methods, call.args, receiver));
    switch (thing.kind) {
      case "builtin":
        return key === undefined ? call.unseen() : callBuiltin(call, `${thing.name}.${key}`);
      case "unknown":
        return call.unseen();
      case "unread":
        return callUnread(call);
      case "api":
        if (thing.name) return call.unseen();
        return call.returns(key === "call" || key === "apply" ? heap.data : thing);
      case "function":
        if (key === undefined) call.unseen(receiver);
        if (key === "call" || key === "apply" || key === "bind") forward(receiver, key, call);
        return callStored(key === undefined ? thing.all : heap.union(heap.field(thing, key), thing.loose));
      case "record":
      case "class":
      case "prototype":
      case "instance":
        if (key?.startsWith("__")) call.unseen(receiver);
        if (key !== undefined && key in Object.prototype) call.returns(key === "valueOf" ? thing : heap.primitive);
        return callStored(heap.read(receiver, key));
      default:
        // A method that the program put on a built-in object is not among the listed ones, or hides one.
        if (key !== undefined && thing.kind !== "primitive" && thing.kind !== "data")
          callStored(heap.field(thing, key));
        return callMethod(call, thing, key);
    }
  });
}

function forward(target: Cell, how: "call" | "apply" | "bind", call: Call): void {
  const { heap, args } = call;
  if (how === "bind" && call.hasArg(1)) return call.unseen(target);
  const passed =
    how === "apply"
      ? { listed: [], spread: heap.read(call.arg(1), undefined) }
      : { ...args, listed: args.listed.slice(1) };
  const result = call.callBack(target, passed, call.arg(0));
  call.returns(how === "bind" ? target : result);
}

/** `new callees(...)`. */
export function construct(callees: Cell, call: Call): void {
  const { heap } = call;
  heap.watch(callees, (callee) => {
    if (callee.parts) {
      call.returns(callee.parts.instance);
      return runConstructors(heap.only(callee), heap.only(callee.parts.instance), call);
    }
    if (!callee.signature) return callThing(callee, call);
    const made = call.returnsNew("record");
    heap.readFrom(callee, "prototype", (made.inherits ??= new Cell()));
    enter(callee.signature, call, heap.only(made));
  });
}

/** Runs the nearest constructor of each of `classes` on `self`. */
export function runConstructors(classes: Cell, self: Cell, call: Call): void {
  const { heap } = call;
  const pending = heap.union(classes);
  heap.watch(pending, (thing) => {
    const signature = thing.parts?.construct?.signature ?? thing.signature;
    if (signature) return enter(signature, call, self);
    if (thing.parts) return heap.flow(thing.inherits!, pending);
    heap.escape(call.argsFrom(0), call.span);
    if (!(thing.kind === "builtin" && isErrorClass(thing.name))) heap.escape(self, call.span);
  });
}
