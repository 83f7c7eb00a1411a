// Reads the expressions that make an object, or that get or change its properties.
import type { Expr, Span } from "../../ir/nodes.js";
import { Cell, type Key, withEntry } from "../graph.js";
import { keyOf } from "../heap.js";
import { noteRead } from "../models.js";
import { readArguments } from "./calls.js";
import { readMember } from "./functions.js";
import type { Scope } from "./scope.js";

/** What every object or class inherits, and that can hand out or change whatever it is called on. */
const REACHES_RECEIVER = /^(valueOf|bind|__(define|lookup)[GS]etter__)$/;

function member({ heap }: Scope, objects: Cell, key: Key, span: Span): Cell {
  const found = heap.read(objects, key);
  if (heap.accountedFor.size > 0) heap.watch(objects, (thing) => noteRead(heap, thing, key, span));
  if (REACHES_RECEIVER.test(key ?? ""))
    heap.watch(objects, ({ inherits, kind }) => (inherits || kind === "record") && heap.add(found, heap.unknown));
  return found;
}

export function readObject(
  scope: Scope,
  node: Extract<
    Expr,
    { kind: "array" | "object" | "get" | "set" | "define" | "delete" | "omit" | "take" | "keysIn" | "superGet" }
  >,
): Cell {
  const { heap } = scope;
  switch (node.kind) {
    case "array": {
      const array = heap.make("array", node);
      const { listed, spread } = readArguments(
        scope,
        node.items.map((item) => (item.kind === "hole" ? { kind: "literal" } : item)),
      );
      // Short arrays are often tuples, so their positions are kept apart.
      listed.forEach((cell, index) =>
        heap.flow(cell, heap.field(array, listed.length <= 4 ? String(index) : undefined)),
      );
      if (spread) heap.flow(spread, array.loose);
      return heap.only(array);
    }
    case "object": {
      const record = heap.make("record", node);
      if (!scope.context) scope.world.records.push(record);
      for (const member of node.members) {
        if (member.kind === "spread") heap.copy(scope.value(member.value), record);
        else readMember(scope, record, heap.only(record), member, node.span);
      }
      return heap.only(record);
    }
    case "get":
      scope.value(node.key);
      return member(scope, scope.value(node.object), keyOf(node.key), node.span);
    case "superGet": {
      scope.value(node.key);
      const home = node.isStatic ? scope.value(node.home) : heap.read(scope.value(node.home), "prototype");
      return member(scope, heap.read(home, "__proto__"), keyOf(node.key), node.span);
    }
    case "set":
    case "define":
    case "delete": {
      const [objects, key] = [scope.value(node.object), keyOf(node.key)];
      scope.value(node.key);
      const value = node.kind === "delete" ? scope.primitive() : scope.value(node.value);
      if (!scope.frame.declares?.includes(node) || scope.makerOf(node.object) !== "self") {
        const isOwn = node.object.kind === "local" && scope.selves.has(node.object.id);
        heap.write(objects, key, value, { span: node.span, builds: scope.builds(node.object), isOwn });
      } else {
        heap.watch(objects, (thing) => {
          if (thing.kind === "class") thing.builds = withEntry(thing.builds, key, node.span);
          heap.store(thing, key, value);
        });
      }
      return value;
    }
    case "omit": {
      const rest = heap.make("record", node);
      heap.copy(scope.value(node.object), rest);
      return heap.only(rest);
    }
    case "take": {
      const [taken, others, copy] = [new Cell(), new Cell(), heap.make("array")];
      heap.watch(scope.value(node.iterable), (thing) => heap.add(thing.kind === "array" ? taken : others, thing));
      heap.items(others, node.span, copy.loose);
      heap.add(taken, copy);
      return taken;
    }
    case "keysIn": {
      const keys = heap.make("array");
      heap.flow(scope.primitive(node.object), keys.loose);
      return heap.only(keys);
    }
  }
}
