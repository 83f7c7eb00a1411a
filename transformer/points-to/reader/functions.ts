// Reads functions, classes and their members into the things that stand for them.
import type { ClassExpr, Expr, Fn, LocalId, Member, Span } from "../../ir/nodes.js";
import { modelAt } from "../../models/format.js";
import { isErrorClass } from "../builtins.js";
import { supplyData } from "../dispatch.js";
import { Cell, Context, type Key, type Signature, type Thing, withEntry } from "../graph.js";
import { keyOf } from "../heap.js";
import type { Frame, Maker, Scope } from "./scope.js";

/** `fields` and `accessor` run with no call in sight. */
type Role = "construct" | "fields" | "accessor";

export function readFunction(scope: Scope, fn: Fn, site?: Expr, role?: Role): Thing {
  const signature = scope.context || !modelAt(fn.span) ? readBody(scope, fn, role) : modelSignature(scope, fn, role);
  return Object.assign(scope.heap.make("function", site), { signature });
}

function modelSignature(scope: Scope, fn: Fn, role?: Role): Signature {
  const copy: Signature["copy"] = (context) => readBody(scope.copy(context), fn, role);
  if (role === "fields" || role === "accessor") return copy(new Context());
  return { params: [], result: new Cell(), captures: fn.captures.flatMap((id) => scope.locals.get(id) ?? []), copy };
}

function readBody(scope: Scope, fn: Fn, role?: Role): Signature {
  const { heap, frame: outer } = scope;
  const making = fn.async || fn.generator ? undefined : new Map<LocalId, Maker>();
  const frame: Frame = { returns: new Cell(), yields: new Cell(), making };
  if (role === "fields") frame.declares = stepsOf(fn.body);
  const signature: Signature = {
    params: fn.params.map((param) => scope.declare(param)),
    self: fn.self && scope.declare(fn.self),
    result: frame.returns,
    captures: fn.captures.flatMap((id) => scope.locals.get(id) ?? []),
  };
  if (fn.rest) {
    const rest = heap.make("array");
    heap.add(scope.declare(fn.rest), rest);
    signature.rest = rest.loose;
  }
  if (fn.async || fn.generator) {
    const box = heap.make(fn.generator ? "iterator" : "promise");
    heap.flow(frame.returns, box.loose);
    heap.flow(frame.yields, box.loose);
    if (fn.async && fn.generator) heap.flow(heap.awaited(frame.yields, fn.span), box.loose);
    signature.result = heap.only(box);
  }
  if (role && role !== "accessor" && fn.self) making?.set(fn.self.id, "self");
  if (fn.guarded) supplyData(scope.world, signature);
  scope.frame = frame;
  scope.value(fn.body);
  scope.frame = outer;
  // Only the program calls a model.
  if (!scope.context) scope.world.signatures.push(signature);
  return signature;
}

export function readClass(scope: Scope, node: ClassExpr): Thing {
  const { heap } = scope;
  const [made, prototype, instance] = [heap.make("class", node), heap.make("prototype"), heap.make("instance")];
  const [instances, classes] = [heap.union(heap.only(instance)), heap.union(heap.only(made))];
  const methods = [...node.members, ...node.statics].map(({ value }) =>
    value.kind === "function" ? value.fn : undefined,
  );
  for (const fn of [node.construct, ...methods]) scope.selves.add(fn?.self?.id);
  const construct = node.construct && readFunction(scope, node.construct, undefined, "construct");
  made.parts = { prototype, instance, instances, classes, construct, kept: node.kept };
  prototype.owner = instance.owner = made;
  instance.inherits = heap.only(prototype);
  made.inherits = node.parent ? scope.value(node.parent) : scope.nothing;
  const inherited = (prototype.inherits = new Cell());
  heap.watch(made.inherits, (parent) => {
    if (parent.kind === "builtin" && isErrorClass(parent.name)) return heap.add(inherited, heap.primitive);
    heap.readFrom(parent, "prototype", inherited);
    if (!parent.parts) return heap.escapeThing(instance, node.span);
    heap.flow(instances, parent.parts.instances);
    heap.flow(classes, parent.parts.classes);
  });

  const fields = node.fields && readFunction(scope, node.fields, undefined, "fields");
  for (const self of [construct?.signature?.self, fields?.signature?.self]) if (self) heap.flow(instances, self);
  if (node.fields) declareFields(instance, node.fields.body);
  // An object that a constructor returns takes the place of the instance.
  if (construct) {
    heap.watch(construct.signature!.result, (thing) => {
      for (const cell of [heap.only(thing), instances]) heap.escape(cell, node.span);
      // A subclass defines its fields on it.
      if (thing.kind === "builtin") heap.touch(thing, undefined, node);
    });
  }
  for (const member of node.members) readMember(scope, prototype, instances, member, node.span);
  for (const member of node.statics) readMember(scope, made, classes, member, node.span);
  for (const key of node.decorated?.map(keyOf) ?? []) {
    if (key === "constructor") made.parts.isReplaced = true;
    else handOver(scope, heap.union(instances, classes), key, node.span);
  }
  return made;
}

/** Code that is not followed may read the property, and put anything in it. */
function handOver({ heap }: Scope, holders: Cell, key: Key, span: Span): void {
  heap.escape(heap.read(holders, key), span);
  heap.write(holders, key, heap.only(heap.unknown), { span });
}

/** `receivers` are the objects that have the member, or inherit it. */
export function readMember(scope: Scope, holder: Thing, receivers: Cell, member: Member, span: Span): void {
  const { heap } = scope;
  const key = keyOf(member.key);
  scope.value(member.key);
  const fn = member.value.kind === "function" ? member.value.fn : undefined;
  const isAccessor = member.kind !== "value";
  const value =
    fn && isAccessor ? heap.only(readFunction(scope, fn, member.value, "accessor")) : scope.value(member.value);
  const at = fn?.span ?? span;
  if ((holder.kind !== "record" || isAccessor) && holder.declares.get(key)?.as !== "setter") {
    holder.declares = withEntry(holder.declares, key, { span: at, as: member.kind });
  }
  if (!isAccessor) heap.flow(value, heap.field(holder, key));
  if (!isAccessor && holder.kind === "prototype" && !modelAt(span)) heap.flow(value, heap.methods(key));
  heap.watch(value, ({ signature }) => {
    if (signature?.self) heap.flow(receivers, signature.self);
    if (signature && member.kind === "getter") heap.flow(signature.result, heap.field(holder, key));
    const [param] = member.kind === "setter" && signature ? signature.params : [];
    if (param) heap.read(receivers, key, param);
  });
}

const stepsOf = (body: Expr): Expr[] => (body.kind === "block" ? body.body : [body]);

function declareFields(instance: Thing, body: Expr): void {
  for (const node of stepsOf(body)) {
    if (node.kind === "define" || node.kind === "set")
      instance.declares = withEntry(instance.declares, keyOf(node.key), { span: node.span, as: "field" });
  }
}
