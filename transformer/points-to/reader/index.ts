// Reads IR into the flow graph. Sound because it ignores order and conditions: every expression
// counts as run, any number of times, and types are never consulted.
import { ANY_MODULE } from "../../ir/module-facts.js";
import type { Expr } from "../../ir/nodes.js";
import type { Cell, Context } from "../graph.js";
import { noteMember } from "../models.js";
import { readCall, readInstanceOf } from "./calls.js";
import { readClass, readFunction } from "./functions.js";
import { readObject } from "./objects.js";
import { Scope } from "./scope.js";

export class Reader extends Scope {
  copy(context: Context): Scope {
    const reader = new Reader(this.world, context);
    for (const [id, variable] of this.locals) reader.locals.set(id, variable);
    return reader;
  }

  value(node: Expr): Cell {
    const { heap } = this;
    switch (node.kind) {
      case "literal":
        return node.value === undefined || node.value === null ? this.nothing : this.primitive();
      case "bigint":
      case "private":
      case "break":
        return this.primitive();
      case "regexp":
        return heap.only(Object.assign(heap.make("regexp", node), { name: node.flags }));
      case "local":
        return this.locals.get(node.id)?.cell ?? heap.only(heap.unknown);
      case "global":
        return this.world.global(node.id).cell;
      case "builtin":
        if (node.name === ANY_MODULE) return heap.union(this.world.modules, heap.only(heap.unknown));
        return heap.only(heap.builtin(node.name));
      case "api":
        return heap.only(Object.assign(heap.make("api"), { name: node.name }));
      case "unread":
        return heap.only(node.pure ? heap.builtin("<pure>") : this.world.unread(node.source));
      case "intrinsic":
        return heap.only(heap.builtin(`<${node.name}>`));
      case "unsupported":
        if (node.unlisted) noteMember(heap, node.unlisted.model, node.unlisted.member, node.span);
        return heap.only(heap.unknown);
      case "effect":
      case "adopt":
      case "outsideInstance":
      case "store":
        return heap.only(heap.unknown);
      case "block":
        node.locals.forEach((local) => this.declare(local));
        return node.body.map((each) => this.value(each)).at(-1) ?? this.nothing;
      case "initialize":
        if (!this.locals.get(node.id)?.mutable) this.frame.making?.set(node.id, this.makerOf(node.value));
        return this.assign(this.locals.get(node.id), node.value);
      case "assign":
        return this.assign(this.locals.get(node.id), node.value, node.span);
      case "assignGlobal":
        return this.assign(this.world.global(node.id), node.value, node.span);
      case "unary":
      case "step":
        return this.primitive(node.operand);
      case "binary":
        if (node.operator === "instanceof") return readInstanceOf(this, node);
        return this.primitive(node.left, node.right);
      case "template":
        return this.primitive(...node.parts);
      case "logical":
        return heap.union(this.value(node.left), this.value(node.right));
      case "if":
        this.value(node.test);
        return heap.union(this.value(node.then), this.value(node.otherwise));
      case "label":
      case "loop":
        this.value(node.body);
        return this.nothing;
      case "each": {
        const items = heap.items(this.value(node.iterable), node.span);
        heap.flow(node.awaits ? heap.awaited(items, node.span) : items, this.declare(node.item));
        this.value(node.body);
        return this.nothing;
      }
      case "return":
        heap.flow(this.value(node.value), this.frame.returns);
        return this.nothing;
      case "throw":
        heap.escape(this.value(node.value), node.span);
        return this.nothing;
      case "catch":
        heap.add(this.declare(node.error), heap.unknown);
        return heap.union(this.value(node.body), this.value(node.handler));
      case "finally":
        return heap.union(this.value(node.body), this.value(node.cleanup));
      case "await":
        return heap.awaited(this.value(node.value), node.span);
      case "yield":
        heap.flow(this.value(node.value), this.frame.yields);
        return heap.only(heap.unknown);
      case "function":
        return heap.only(readFunction(this, node.fn, node, node.fn.initializes ? "fields" : undefined));
      case "class":
        return heap.only(readClass(this, node));
      case "call":
      case "invoke":
      case "new":
      case "superCall":
        return readCall(this, node);
      default:
        return this.owned(node, readObject(this, node));
    }
  }
}
