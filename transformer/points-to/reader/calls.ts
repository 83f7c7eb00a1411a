// Reads calls: what is called, on what, and with which arguments. Dispatch works out what follows.
import type { Argument, Expr } from "../../ir/nodes.js";
import { type Arguments, Call } from "../call.js";
import { callInjected, construct, dispatch, invoke, runConstructors } from "../dispatch.js";
import { Cell, FOREIGN, SYMBOL } from "../graph.js";
import { keyOf } from "../heap.js";
import type { Scope } from "./scope.js";

export function readCall(scope: Scope, node: Extract<Expr, { kind: "call" | "invoke" | "new" | "superCall" }>): Cell {
  const { heap } = scope;
  const subject = scope.value(
    node.kind === "invoke" ? node.object : node.kind === "superCall" ? node.home : node.callee,
  );
  const call = new Call(heap, dispatch, node, node.span, readArguments(scope, node.args));
  call.within = scope.context;
  if (node.kind === "new") construct(subject, call);
  if (node.kind === "superCall") runConstructors(heap.read(subject, "__proto__"), scope.value(node.self), call);
  if (node.kind === "call") {
    call.receiver = node.receiver && scope.value(node.receiver);
    dispatch(subject, call);
  }
  if (node.kind === "new" || (node.kind === "call" && node.callee.kind === "unsupported")) {
    const foreign = (): void => call.returns(Object.assign(call.make("native"), { name: FOREIGN }));
    heap.watch(call.result, (thing) => thing === heap.unknown && foreign());
  }
  if (node.kind !== "invoke") return call.result;

  scope.value(node.key);
  const [first] = node.args;
  const ofObject = node.object.kind === "builtin" && node.object.name === "Object" ? keyOf(node.key) : undefined;
  if (ofObject === "freeze" && (first?.kind === "array" || first?.kind === "object")) {
    for (const thing of call.arg(0).things) thing.protection = "frozen";
  }
  const changed = ofObject === "assign" && first && first.kind !== "spread" ? first : node.object;
  call.builds = scope.builds(changed);
  if (node.injected) call.insteadOfUnseen = () => callInjected(node.injected!, keyOf(node.key), call);
  invoke(subject, keyOf(node.key), call);
  return call.result;
}

/** A class may decide with a method, which is handed the value. */
export function readInstanceOf(scope: Scope, node: Extract<Expr, { kind: "binary" }>): Cell {
  const { heap } = scope;
  const call = new Call(heap, dispatch, node, node.span, { listed: [scope.value(node.left)] });
  const [classes, key] = [scope.value(node.right), `${SYMBOL}hasInstance`];
  const methods = heap.read(classes, key);
  // It may be one that the index has lost track of.
  heap.watch(classes, ({ fields }) => fields.has(key) && dispatch(fields.get(key)!, call));
  heap.watch(methods, (method) => method.signature && dispatch(heap.only(method), call));
  return scope.primitive();
}

export function readArguments(scope: Scope, args: Argument[]): Arguments {
  const found: Arguments = { listed: [] };
  for (const arg of args) {
    if (arg.kind === "spread") scope.heap.items(scope.value(arg.value), arg.span, (found.spread ??= new Cell()));
    else if (found.spread) scope.heap.flow(scope.value(arg), found.spread);
    else found.listed.push(scope.value(arg));
  }
  return found;
}
