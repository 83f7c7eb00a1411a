// Calls: passes arguments to every thing that may be the callee, and its results back.
import { callBuiltin, isErrorClass } from "./builtins.js";
import type { Call } from "./call.js";
import { Cell, type Key, type Kind, type Signature, type Thing } from "./graph.js";
import { type Receivers, callMethod } from "./methods.js";
import { instanceFor, isModelClass, isModelInstance, noteRead, noteUnlisted } from "./models.js";

export function dispatch(callees: Cell, call: Call): void {
  call.heap.watch(callees, (callee) => callThing(callee, call));
}

function callThing(callee: Thing, call: Call): void {
  const { heap } = call;
  if (callee.signature) return enter(callee.signature, call, call.receiver);
  if (callee === heap.unsupplied) return callUnsupplied(call);
  if (isModelClass(callee)) return construct(heap.only(callee), call);
  switch (callee.kind) {
    case "builtin":
      return callBuiltin(call, callee.name);
    case "api":
      return callApi(callee, call);
    case "unread":
      if (call.receiver && call.first("receiver")) heap.escape(call.receiver, call.span);
      return callUnread(callee, call);
    case "unknown":
    case "data":
    case "parsed":
    case "native":
      if (call.receiver && call.first("held"))
        heap.watch(call.receiver, (thing) =>
          heap.escapeThing(thing, call.span, thing.kind === "instance" ? "held" : "handed"),
        );
      return call.unseen();
  }
}

function enter(callee: Signature, call: Call, receiver: Cell | undefined): void {
  const signature = callee.copy ? call.context().copyOf(callee) : callee;
  const { heap } = call;
  for (const [index, param] of signature.params.entries()) if (call.hasArg(index)) heap.flow(call.arg(index), param);
  if (signature.rest) heap.flow(call.argsFrom(signature.params.length), signature.rest);
  if (signature.self && receiver) heap.flow(receiver, signature.self);
  call.returns(signature.result);
}

/** Whoever supplied an instance with a function holds that instance already, so `this.send()` gives nothing away. */
function callUnsupplied(call: Call): void {
  const { heap, receiver, span } = call;
  if (receiver && call.first("unsupplied"))
    heap.watch(receiver, (thing) => thing.kind === "instance" || heap.escapeThing(thing, span));
  call.unseen();
}

/** An unread thing's `name` is an entry of `effectFree` that it may have come from. */
function callUnread({ name }: Thing, call: Call): void {
  if (call.first("unread")) call.heap.escape(call.argsFrom(0), call.span, "unread");
  call.returnsNew("unread").name ||= name;
}

/**
 * The runtime copies or only reads what it is given. A function of ts-surety has a `name`; what one
 * makes has none, and calling that gives data, as an effect does.
 */
function callApi(callee: Thing, call: Call): void {
  const { heap } = call;
  if (callee.protection) return callClient(callee, call);
  // The runtime lets no write change what a call of an adopted client means.
  if (callee.name === "adopt" || callee.name === "scope")
    return call.returns(Object.assign(call.make("api"), { protection: "frozen" as const }));
  if (callee.name !== "guaranteed") return call.returns(callee.name ? call.make("api") : heap.data);
  heap.watch(call.arg(1), ({ signature }) => signature && supplyData(call, signature));
  call.returns(call.arg(1));
}

/** A client is given copies. A scope hands its callback a client or data, and may give back what that returns. */
function callClient(client: Thing, call: Call): void {
  const { heap } = call;
  const callbacks = new Cell();
  heap.watch(call.argsFrom(0), (thing) => thing.signature && heap.add(callbacks, thing));
  call.returns(call.callBack(callbacks, { listed: [], spread: heap.union(heap.only(client), heap.only(heap.data)) }));
  call.returns(heap.data);
}

/** A callee that a container supplied is any method of its name; or a client's, which is given copies. */
export function callInjected(what: "method" | "client", key: Key, call: Call): void {
  const { heap, span } = call;
  if (!call.first("injected")) return;
  if (what === "method") call.returns(call.callBack(heap.methods(key), { ...call.args }));
  else heap.watch(call.argsFrom(0), (thing) => thing.signature && heap.escapeThing(thing, span));
}

export function supplyData({ heap }: Pick<Call, "heap">, { params, rest }: Signature): void {
  for (const cell of [...params, rest]) if (cell) heap.add(cell, heap.data);
}

/** `objects[key](...)`. Receivers are grouped, so that the work of a call is done once however many it has. */
export function invoke(objects: Cell, key: Key, call: Call): void {
  const groups: Partial<Record<Kind, Cell>> = {};
  call.heap.watch(objects, (thing) => {
    const { kind } = thing;
    noteRead(call.heap, thing, key, call.span);
    if (kind === "builtin" && key === "valueOf") call.returns(thing);
    if (kind === "builtin" && key?.startsWith("__define")) call.heap.touch(thing, undefined, call);
    if (kind === "builtin") return key === undefined ? call.unseen() : callBuiltin(call, `${thing.name}.${key}`);
    if (kind === "unknown" || (kind === "api" && thing.name)) return call.unseen();
    if (kind === "unread") return callUnread(thing, call);
    if (kind === "api" && thing.protection) return callClient(thing, call);
    if (kind === "api") return call.returns(key === "call" || key === "apply" ? call.heap.data : thing);
    if (isModelInstance(thing)) {
      noteUnlisted(thing, key, call);
      return invokeOn({ kind, things: call.heap.only(thing) }, key, call.on(thing));
    }
    if (!groups[kind]) invokeOn({ kind, things: (groups[kind] = new Cell()) }, key, call);
    call.heap.add(groups[kind], thing);
  });
}

function invokeOn(receivers: Receivers, key: Key, call: Call): void {
  const { heap } = call;
  const { kind, things } = receivers;
  if (kind === "primitive" || kind === "data") return callMethod(call, receivers, key);
  const methods = new Cell();
  call.returns(call.callBack(methods, call.args, things));
  if (kind === "function") {
    if (key === undefined) call.unseen(things);
    if (key === "valueOf") call.returns(things);
    if (key !== undefined) heap.flow(heap.planted(key), methods);
    if (key === "call" || key === "apply" || key === "bind") forward(things, key, call);
    heap.watch(things, (thing) => [heap.field(thing, key), thing.loose].forEach((cell) => heap.flow(cell, methods)));
  } else if (kind === "record" || kind === "class" || kind === "prototype" || kind === "instance") {
    if (key?.startsWith("__") || (kind === "class" && key === "bind")) call.unseen(things);
    if (key !== undefined && key in Object.prototype) call.returns(key === "valueOf" ? things : heap.primitive);
    heap.read(things, key, methods);
  } else {
    // The program may have put a method of its own on a built-in object.
    if (key !== undefined) heap.watch(things, (thing) => heap.flow(heap.field(thing, key), methods));
    if (key !== undefined) heap.flow(heap.planted(key), methods);
    callMethod(call, receivers, key);
  }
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
      const instance = instanceFor(callee, call);
      call.returns(instance);
      return runConstructors(heap.only(callee), heap.only(instance), call);
    }
    if (!callee.signature) return callThing(callee, call);
    const made = call.returnsNew("record");
    heap.readFrom(callee, "prototype", (made.inherits ??= new Cell()));
    // It is the `this` of whatever that prototype is given.
    heap.escapeThing(made, call.span);
    enter(callee.signature, call, heap.only(made));
  });
}

/** Runs the nearest constructor of each of `classes` on `self`. */
export function runConstructors(classes: Cell, self: Cell, call: Call): void {
  const { heap } = call;
  const pending = heap.union(classes);
  heap.watch(pending, (thing) => {
    const signature = thing.parts?.construct?.signature ?? thing.signature;
    // An object that a function returns takes the place of the instance, as one that a constructor returns does.
    if (thing.signature) heap.escape(thing.signature.result, call.span);
    if (thing.parts?.isReplaced) heap.escape(call.argsFrom(0), call.span);
    if (signature) return enter(signature, call, self);
    if (thing.parts) return heap.flow(thing.inherits!, pending);
    heap.escape(call.argsFrom(0), call.span);
    if (!(thing.kind === "builtin" && isErrorClass(thing.name))) heap.escape(self, call.span);
  });
}
