// Reads IR into the flow graph. Sound because it ignores order and conditions: every expression
// counts as run, any number of times, and types are never consulted.
import type { Argument, ClassExpr, Expr, Fn, GlobalId, Local, LocalId, Member, Span } from "../../ir/nodes.js";
import { isErrorClass } from "./builtins.js";
import { type Arguments, Call } from "./call.js";
import { construct, dispatch, invoke, runConstructors, supplyData } from "./dispatch.js";
import { Cell, SYMBOL, type Signature, type Thing, type Variable } from "./graph.js";
import { type Heap, type Place, keyOf } from "./heap.js";
import { ANY_MODULE } from "./module-facts.js";

/** What the readers of a program share. */
export interface World {
  heap: Heap;
  global(id: GlobalId): Variable;
  unread(source: string): Thing;
  /** Every module's object of exports. */
  modules: Cell;
  signatures: Signature[];
}

/** The expression that made an object, or `self` for the `this` of a constructor. */
type Maker = Expr | "self";

interface Frame {
  returns: Cell;
  yields: Cell;
  /** The variables that hold an object which this call is still making. Absent if the call can be suspended. */
  making?: Map<LocalId, Maker>;
  /** Whether its writes to `this` declare fields. */
  declares?: boolean;
}

export class Reader {
  private readonly heap: Heap;
  private readonly locals = new Map<LocalId, Variable & { mutable: boolean }>();
  private readonly nothing = new Cell();
  private frame: Frame = { returns: new Cell(), yields: new Cell(), making: new Map() };

  constructor(private readonly world: World) {
    this.heap = world.heap;
  }

  /** The cell of an expression's value. It may be shared, so nothing may be added to it. */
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
        return heap.only(this.world.unread(node.source));
      case "intrinsic":
      case "unsupported":
      case "effect":
      case "outsideInstance":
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
        if (node.operator === "instanceof") return this.instanceOf(node);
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
        return heap.only(this.fn(node.fn, node, node.fn.initializes ? "fields" : undefined));
      case "class":
        return heap.only(this.class(node));
      case "call":
      case "invoke":
      case "new":
      case "superCall":
        return this.call(node);
      default:
        return this.object(node);
    }
  }

  private object(
    node: Extract<
      Expr,
      { kind: "array" | "object" | "get" | "set" | "define" | "delete" | "omit" | "take" | "keysIn" | "superGet" }
    >,
  ): Cell {
    const { heap } = this;
    switch (node.kind) {
      case "array": {
        const array = heap.make("array", node);
        const { listed, spread } = this.arguments(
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
        for (const member of node.members) {
          if (member.kind === "spread") heap.copy(this.value(member.value), record);
          else this.member(record, heap.only(record), member, node.span);
        }
        return heap.only(record);
      }
      case "get":
        this.value(node.key);
        return heap.read(this.value(node.object), keyOf(node.key));
      case "superGet": {
        this.value(node.key);
        const home = node.isStatic ? this.value(node.home) : heap.read(this.value(node.home), "prototype");
        return heap.read(heap.read(home, "__proto__"), keyOf(node.key));
      }
      case "set":
      case "define":
      case "delete": {
        const [objects, key] = [this.value(node.object), keyOf(node.key)];
        this.value(node.key);
        const value = node.kind === "delete" ? this.primitive() : this.value(node.value);
        if (!this.frame.declares || this.makerOf(node.object) !== "self") {
          heap.write(objects, key, value, { span: node.span, builds: this.builds(node.object) });
        } else {
          heap.watch(objects, (thing) => {
            if (thing.kind === "class") thing.builds.set(key, node.span);
            heap.store(thing, key, value);
          });
        }
        return value;
      }
      case "omit": {
        const rest = heap.make("record", node);
        heap.copy(this.value(node.object), rest);
        return heap.only(rest);
      }
      case "take": {
        const [taken, others, copy] = [new Cell(), new Cell(), heap.make("array")];
        heap.watch(this.value(node.iterable), (thing) => heap.add(thing.kind === "array" ? taken : others, thing));
        heap.items(others, node.span, copy.loose);
        heap.add(taken, copy);
        return taken;
      }
      case "keysIn": {
        const keys = heap.make("array");
        heap.flow(this.primitive(node.object), keys.loose);
        return heap.only(keys);
      }
    }
  }

  private call(node: Extract<Expr, { kind: "call" | "invoke" | "new" | "superCall" }>): Cell {
    const { heap } = this;
    const subject = this.value(
      node.kind === "invoke" ? node.object : node.kind === "superCall" ? node.home : node.callee,
    );
    const call = new Call(heap, dispatch, node, node.span, this.arguments(node.args));
    if (node.kind === "new") construct(subject, call);
    if (node.kind === "superCall") runConstructors(heap.read(subject, "__proto__"), this.value(node.self), call);
    if (node.kind === "call") {
      call.receiver = node.receiver && this.value(node.receiver);
      dispatch(subject, call);
    }
    if (node.kind !== "invoke") return call.result;

    this.value(node.key);
    const [first] = node.args;
    const ofObject = node.object.kind === "builtin" && node.object.name === "Object" ? keyOf(node.key) : undefined;
    if (ofObject === "freeze" && (first?.kind === "array" || first?.kind === "object")) {
      for (const thing of call.arg(0).things) thing.protection = "frozen";
    }
    const changed = ofObject === "assign" && first && first.kind !== "spread" ? first : node.object;
    call.builds = this.builds(changed);
    invoke(subject, keyOf(node.key), call);
    return call.result;
  }

  /** A class may decide with a method, which is handed the value. */
  private instanceOf(node: Extract<Expr, { kind: "binary" }>): Cell {
    const { heap } = this;
    const call = new Call(heap, dispatch, node, node.span, { listed: [this.value(node.left)] });
    const methods = heap.read(this.value(node.right), `${SYMBOL}hasInstance`);
    heap.watch(methods, (method) => method.signature && dispatch(heap.only(method), call));
    return this.primitive();
  }

  private arguments(args: Argument[]): Arguments {
    const found: Arguments = { listed: [] };
    for (const arg of args) {
      if (arg.kind === "spread") this.heap.items(this.value(arg.value), arg.span, (found.spread ??= new Cell()));
      else if (found.spread) this.heap.flow(this.value(arg), found.spread);
      else found.listed.push(this.value(arg));
    }
    return found;
  }

  private fn(fn: Fn, site?: Expr, role?: "construct" | "fields"): Thing {
    const { heap, frame: outer } = this;
    const making = fn.async || fn.generator ? undefined : new Map<LocalId, Maker>();
    const frame: Frame = { returns: new Cell(), yields: new Cell(), making, declares: role === "fields" };
    const signature: Signature = {
      params: fn.params.map((param) => this.declare(param)),
      self: fn.self && this.declare(fn.self),
      result: frame.returns,
      captures: fn.captures.flatMap((id) => this.locals.get(id) ?? []),
    };
    if (fn.rest) {
      const rest = heap.make("array");
      heap.add(this.declare(fn.rest), rest);
      signature.rest = rest.loose;
    }
    if (fn.async || fn.generator) {
      const box = heap.make(fn.generator ? "iterator" : "promise");
      heap.flow(frame.returns, box.loose);
      heap.flow(frame.yields, box.loose);
      if (fn.async && fn.generator) heap.flow(heap.awaited(frame.yields, fn.span), box.loose);
      signature.result = heap.only(box);
    }
    if (role && fn.self) making?.set(fn.self.id, "self");
    if (fn.guarded) supplyData(this.world, signature);
    this.frame = frame;
    this.value(fn.body);
    this.frame = outer;
    this.world.signatures.push(signature);
    return Object.assign(heap.make("function", site), { signature });
  }

  private class(node: ClassExpr): Thing {
    const { heap } = this;
    const [made, prototype, instance] = [heap.make("class", node), heap.make("prototype"), heap.make("instance")];
    const [instances, classes] = [heap.union(heap.only(instance)), heap.union(heap.only(made))];
    const construct = node.construct && this.fn(node.construct, undefined, "construct");
    made.parts = { prototype, instance, instances, classes, construct };
    prototype.owner = instance.owner = made;
    instance.inherits = heap.only(prototype);
    made.inherits = node.parent ? this.value(node.parent) : this.nothing;
    const inherited = (prototype.inherits = new Cell());
    heap.watch(made.inherits, (parent) => {
      if (parent.kind === "builtin" && isErrorClass(parent.name)) return heap.add(inherited, heap.primitive);
      heap.readFrom(parent, "prototype", inherited);
      if (!parent.parts) return heap.escapeThing(instance, node.span);
      heap.flow(instances, parent.parts.instances);
      heap.flow(classes, parent.parts.classes);
    });

    const fields = node.fields && this.fn(node.fields, undefined, "fields");
    for (const self of [construct?.signature?.self, fields?.signature?.self]) if (self) heap.flow(instances, self);
    if (node.fields) declareFields(instance, node.fields.body);
    // An object that a constructor returns takes the place of the instance.
    if (construct) {
      heap.watch(construct.signature!.result, (thing) => {
        for (const cell of [heap.only(thing), instances]) heap.escape(cell, node.span);
      });
    }
    for (const member of node.members) this.member(prototype, instances, member, node.span);
    for (const member of node.statics) this.member(made, classes, member, node.span);
    return made;
  }

  /** `receivers` are the objects that have the member, or inherit it. */
  private member(holder: Thing, receivers: Cell, member: Member, span: Span): void {
    const { heap } = this;
    const key = keyOf(member.key);
    this.value(member.key);
    const value = this.value(member.value);
    const at = member.value.kind === "function" ? member.value.fn.span : span;
    const isAccessor = member.kind !== "value";
    if ((holder.kind !== "record" || isAccessor) && holder.declares.get(key)?.as !== "setter") {
      holder.declares.set(key, { span: at, as: member.kind });
    }
    if (!isAccessor) heap.flow(value, heap.field(holder, key));
    heap.watch(value, ({ signature }) => {
      if (signature?.self) heap.flow(receivers, signature.self);
      if (signature && member.kind === "getter") heap.flow(signature.result, heap.field(holder, key));
      const [param] = member.kind === "setter" && signature ? signature.params : [];
      if (param) heap.read(receivers, key, param);
    });
  }

  private declare(local: Local): Cell {
    const variable = local.global === undefined ? { cell: new Cell() } : this.world.global(local.global);
    this.locals.set(local.id, Object.assign(variable, { mutable: local.mutable, isLocal: true }));
    return variable.cell;
  }

  private assign(variable: Variable | undefined, node: Expr, span?: Span): Cell {
    const value = this.value(node);
    if (variable) this.heap.flow(value, variable.cell);
    if (variable && span) variable.assignedAt ??= span;
    return value;
  }

  private primitive(...operands: Expr[]): Cell {
    for (const operand of operands) this.value(operand);
    return this.heap.only(this.heap.primitive);
  }

  private makerOf(node: Expr): Maker {
    return (node.kind === "local" && this.frame.making?.get(node.id)) || node;
  }

  private builds(object: Expr): Place["builds"] {
    const maker = this.makerOf(object);
    return (thing) => (maker === "self" ? thing.kind === "instance" : thing.site === maker);
  }
}

function declareFields(instance: Thing, body: Expr): void {
  for (const node of body.kind === "block" ? body.body : [body]) {
    if (node.kind === "define" || node.kind === "set")
      instance.declares.set(keyOf(node.key), { span: node.span, as: "field" });
  }
}
