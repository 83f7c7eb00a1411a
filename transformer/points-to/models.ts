// Library models in the index. A model's function is read afresh for each call that the program makes, so that two
// callers of `chunk` share no arrays, and a model's variable is only assigned if the program calls what assigns it.
//
// Sound because every call that is followed reads the body. One that is not followed is a call of unread code, which
// is assumed neither to reconfigure a library nor to change its objects.
import type { ClassExpr, Span } from "../ir/nodes.js";
import { modelAt } from "../models/format.js";
import { reachable } from "../reachable.js";
import type { Change } from "./analysis.js";
import type { Call } from "./call.js";
import { Cell, type Key, PRIVATE, spanOf, SYMBOL, type Thing } from "./graph.js";
import { type Heap, libraryOf } from "./heap.js";

/** Whether nothing but its constructor and its methods touches an instance. */
function isPlain({ members, fields }: ClassExpr): boolean {
  const defined = fields?.body.kind === "block" ? fields.body.body : fields ? [fields.body] : [];
  return (
    members.every(({ kind, value }) => kind === "value" || (value.kind === "function" && !value.fn.self)) &&
    defined.every((node) => node.kind === "define" && node.value.kind === "literal")
  );
}

/** The instance that `new made()` gives. Each call has its own, where the class allows that. */
export function instanceFor(made: Thing, call: Call): Thing {
  const { instance } = made.parts!;
  const chain = reachable([made], (each) => each.inherits?.things.filter((parent) => parent.parts) ?? []);
  if (![...chain].every(({ site }) => site?.kind === "class" && site.model && isPlain(site))) return instance;
  const own = call.make("instance", `of ${(made.site as ClassExpr).name}`);
  if (own.owner && own.owner !== made) return instance;
  // Its declared fields hold primitives, if anything.
  for (const each of chain)
    for (const key of each.parts!.instance.declares.keys())
      call.heap.flow(call.heap.field(each.parts!.instance, key), call.heap.field(own, key));
  return Object.assign(own, { owner: made, inherits: instance.inherits });
}

export const isModelClass = (thing: Thing | undefined): boolean =>
  thing?.site?.kind === "class" && thing.site.model !== undefined;

export const isModelInstance = (thing: Thing): boolean => thing.kind === "instance" && isModelClass(thing.owner);

/** A library's object, and what it holds. */
function partsOf(instance: Thing): Thing[] {
  const isPart = ({ kind }: Thing): boolean =>
    !["primitive", "data", "unknown", "builtin", "unread", "class"].includes(kind);
  const held = ({ loose, fields, signature }: Thing): Thing[] =>
    [loose, ...fields.values(), ...(signature?.captures ?? []).map(({ cell }) => cell)].flatMap(({ things }) =>
      things.filter(isPart),
    );
  return [...reachable([instance], held)];
}

/** A write by the program to any of those. Assigning to a setter is the model's affair. */
export function changeInModelled(instance: Thing): Change | undefined {
  for (const { owner, writes, signature } of partsOf(instance)) {
    const declared = owner?.parts?.prototype.declares;
    const [, written] = [...writes].find(([key]) => declared?.get(key)?.as !== "setter") ?? [];
    const at = written ?? signature?.captures.find(({ assignedAt }) => assignedAt)?.assignedAt;
    if (at) return { at };
  }
  return undefined;
}

/** The functions of the program's that it holds, which a plain object of its class would not run. */
export const hooksOf = (instance: Thing): Thing[] =>
  partsOf(instance).filter((part) => part.signature && spanOf(part) && !modelAt(spanOf(part)!));

/** Nothing follows what becomes of a member that a model does not account for, so to name it is enough. */
export function noteMember(heap: Heap, model: string, member: string, span: Span): void {
  const matches = (name: string): boolean =>
    name.endsWith("*") ? member.startsWith(name.slice(0, -1)) : member === name;
  if (heap.accountedFor.get(model)?.some(matches) === false) heap.reconfigured.set(model, span);
}

/** The same where the library is held as a value. */
export function noteRead(heap: Heap, thing: Thing, key: Key, span: Span): void {
  const model = libraryOf(thing);
  if (!model || key === undefined || modelAt(span)) return;
  if (key !== "default" && !key.startsWith(SYMBOL) && !(key in Function.prototype)) noteMember(heap, model, key, span);
}

/** Calls `then` for the code that is among `values`, at any depth. */
function eachCodeGiven(call: Call, then: (code: Thing) => void, values = call.argsFrom(0)): void {
  const { heap } = call;
  const given = heap.union(values);
  heap.watch(given, (thing) => {
    if (thing.signature?.copy || isModelInstance(thing) || isModelClass(thing)) return;
    const isCode = ["function", "class", "instance", "builtin"].includes(thing.kind) || thing.declares.size > 0;
    if (isCode) then(thing);
    else heap.flow(thing.all, given);
  });
}

/** A library that keeps code of the program may run it in any later call, which its model does not show. */
export function callKeep(call: Call): void {
  eachCodeGiven(call, (code) => call.heap.reconfigured.set(modelAt(call.span)!, spanOf(code) ?? call.span));
  call.unseen();
}

/** So may an object, if it is given code by a method that its model does not list. That may also give the object back. */
export function noteUnlisted(instance: Thing, key: Key, call: Call): void {
  const { heap, span } = call;
  if (modelAt(span)) return;
  heap.watch(heap.read(heap.only(instance), key), (method) => {
    if (method !== heap.unknown) return;
    // Any member of an object that has escaped may be unknown, but unread code is taken to leave its methods alone.
    const levels = reachable([instance], ({ inherits }) => inherits?.things ?? []);
    if (key !== undefined && [...levels].some(({ declares }) => declares.has(key))) return;
    call.returns(instance);
    eachCodeGiven(call, (code) => heap.writeTo(instance, `${PRIVATE}given`, heap.only(code), { span }));
  });
}

/** Unlike a test, it is not taken to hold until code arrives. */
export function callIfCode(call: Call): void {
  eachCodeGiven(call, () => call.first("then") && call.callBack(call.arg(1), { listed: [] }), call.arg(0));
}

/** A function that is handed to pure code, alone or as an option, is not taken on trust. */
export function callPure(call: Call): void {
  const { heap } = call;
  const distrust = ({ kind }: Thing): void => void (kind === "function" && call.unseen());
  heap.watch(call.argsFrom(0), (thing) =>
    thing.kind === "record" ? heap.watch(thing.all, distrust) : distrust(thing),
  );
  call.returnsNew("unread");
}

/** A method is called on its object, and so does not escape. */
export function callMayRun(call: Call): void {
  if (call.hasArg(1)) {
    const methods = new Cell();
    call.heap.watch(call.arg(0), (thing) => thing.signature && call.heap.add(methods, thing));
    call.callBack(methods, { listed: [] }, call.arg(1));
  } else callPure(call);
}
