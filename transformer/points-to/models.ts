// Library models in the index. A model's function is read afresh for each call that the program makes, so that two
// callers of `chunk` share no arrays, and a model's variable is only assigned if the program calls what assigns it.
//
// Sound because every call that is followed reads the body. One that is not followed is a call of unread code, which
// is assumed neither to reconfigure a library nor to change its objects.
import type { ClassExpr } from "../ir/nodes.js";
import { modelAt } from "../models/format.js";
import { reachable } from "../reachable.js";
import type { Change } from "./analysis.js";
import type { Call } from "./call.js";
import { spanOf, type Thing } from "./graph.js";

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

/** A write by the program to a library's object, or to what it holds. Assigning to a setter is the model's affair. */
export function changeInModelled(instance: Thing): Change | undefined {
  const reached = new Set([instance]);
  for (const thing of reached) {
    if (["primitive", "data", "unknown", "builtin", "unread", "class"].includes(thing.kind)) continue;
    const declared = thing.owner?.parts?.prototype.declares;
    const [, at] = [...thing.writes].find(([key]) => declared?.get(key)?.as !== "setter") ?? [];
    if (at) return { at };
    for (const cell of [thing.loose, ...thing.fields.values()]) cell.things.forEach((inner) => reached.add(inner));
    for (const { cell, assignedAt } of thing.signature?.captures ?? []) {
      if (assignedAt) return { at: assignedAt };
      cell.things.forEach((inner) => reached.add(inner));
    }
  }
  return undefined;
}

/** A library that keeps code of the program may run it in any later call, which its model does not show. */
export function callKeep(call: Call): void {
  const { heap, span } = call;
  const kept = heap.union(call.argsFrom(0));
  heap.watch(kept, (thing) => {
    if (thing.signature?.copy || isModelInstance(thing) || isModelClass(thing)) return;
    const isCode = ["function", "class", "instance", "builtin"].includes(thing.kind) || thing.declares.size > 0;
    if (isCode) heap.reconfigured.set(modelAt(span)!, spanOf(thing) ?? span);
    else heap.flow(thing.all, kept);
  });
  call.unseen();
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
