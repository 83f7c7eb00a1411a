// Reads one call of a function, or one initialiser.
//
// Sound because all code counts as run, and a variable holds all that is ever put in it.
import type { Argument, CallTypes, Expr, Fn, Node, Span } from "../ir/nodes.js";
import { type Call, Cell, Obj, type Site, union } from "./cells.js";
import { classOf, filled, instantiate, namesOf, outsideInstance, parentsOf, prototypeOf } from "./classes.js";
import { argument, argumentsFrom } from "./collections.js";
import { contains, Control, type Handler, neverEnds, RETURN } from "./control.js";
import { PRIVATE, SCALAR, STRING, UNDEFINED } from "./objects.js";
import { isCode } from "./protocols.js";

type Items = (Argument | { kind: "hole" })[];

const isNullish = (node: Expr): boolean => node.kind === "literal" && (node.value ?? null) === null;
const isGuaranteed = ({ callee, args }: Node<"call">): boolean =>
  callee.kind === "api" &&
  callee.name === "guaranteed" &&
  args.length === 2 &&
  args.every(({ kind }) => kind !== "spread");
const hasJump = (node: Expr): boolean => contains(node, "return", "break");

export class Reader extends Control {
  private readonly returned = new Cell();
  /** For a generator: the iterator that it is. */
  private iterator?: Obj;
  /** The promise that a `return` here gives is awaited at once. */
  private awaitsReturn = false;

  value(node: Expr, isAwaited = false): Cell {
    const { world } = this;
    const value = (inner: Expr): Cell => this.value(inner);
    const numeric = (operand: Expr): Cell =>
      this.on(node, [operand], (site, cell) => world.computed(site, cell, SCALAR));
    if ("span" in node) this.span = node.span;
    // prettier-ignore
    switch (node.kind) {
      case "literal": return new Cell(world.literal(node.value));
      case "private": return world.key(PRIVATE + node.id);
      case "bigint": return new Cell(world.unknown());
      case "regexp":
        // One that is made as a module loads may remember where another run stopped.
        if (this.start.isLoading && /[gy]/.test(node.flags)) world.recall();
        return new Cell(Object.assign(world.unknown(), { flags: node.flags }));
      case "local": return this.local(node.id);
      case "global": return this.at((site) => world.stored(site, world.global(node.id), new Cell(), new Cell()));
      case "builtin": return new Cell(world.builtin(node.name));
      case "api": return new Cell(world.builtin(`ts-surety.${node.name}`));
      case "unread": return new Cell(world.unread(node.source, node.pure));
      case "store": return world.outside(node.type);
      case "effect": case "adopt": return world.declare(node, value(node.name));
      case "intrinsic": case "unsupported":
        if (node.kind === "intrinsic" && node.name === "mayFail") return new Cell(UNDEFINED);
        return world.lost({ span: this.span }, "this code is not followed");

      case "initialize": return this.initialize(node.id, value(node.value));
      case "assign": {
        const assigned = value(node.value);
        world.decide([this.pc], assigned.pipe(this.local(node.id), { span: node.span }));
        return assigned;
      }
      case "assignGlobal": return this.on(node, [node.value], (site, assigned) => world.assign(site, node.id, assigned));

      case "unary":
        if (node.operator === "typeof") return value(node.operand).taint(new Cell(STRING));
        return node.operator === "!" ? world.scalar(value(node.operand)) : numeric(node.operand);
      case "step": return numeric(node.operand);
      case "template":
        return this.on(node, node.parts, (site, ...parts) => world.computed(site, union(...parts), { kind: "string", parts }));
      case "binary":
        if (node.operator === "==" && [node.left, node.right].some(isNullish))
          return world.scalar(value(node.left), value(node.right));
        return this.on(node, [node.left, node.right], (site, a, b) => world.operate(site, node.operator, a, b));

      case "array": return this.array(node.items);
      case "take": return this.on(node, [node.iterable], (site, iterable) => world.take(site, iterable));
      case "omit": return this.omit(node);
      case "keysIn": return this.on(node, [node.object], (site, object) => world.keysIn(site, object));
      case "object": return new Cell(filled(this, new Obj("record"), node.members));
      case "get":
        return this.on(node, [node.object, node.key], (site, object, key) =>
          world.read(site, object, world.asKey(site, key)).pipe(new Cell(), { span: site.span }));
      case "set": case "define":
        return this.on(node, [node.object, node.key, node.value], (site, object, key, stored) =>
          world.write(site, object, world.asKey(site, key), stored));
      case "delete":
        return this.on(node, [node.object, node.key], (site, object, key) => {
          world.write(site, object, world.asKey(site, key), new Cell(UNDEFINED));
          return world.scalar(object);
        });

      case "function": return new Cell(this.closure(node.fn));
      case "class": return new Cell(classOf(this, node));
      case "outsideInstance": return new Cell(outsideInstance(this, node));
      case "call":
        // What an entry claims is no part of what it does.
        if (isGuaranteed(node)) return world.guarded(value(node.args[1] as Expr));
        return this.call(node, value(node.callee), node.receiver ? value(node.receiver) : new Cell(UNDEFINED), { isAwaited });
      case "invoke": {
        const [object, key] = [value(node.object), value(node.key)];
        const callees = this.at((site) => world.methodsOf(site, object, world.asKey(site, key)));
        return this.call(node, callees, object, { isAwaited, isInvoked: true });
      }
      case "new": {
        const [classes, object, self] = [value(node.callee), new Obj("record"), new Cell()];
        instantiate(world, object, classes);
        classes.once(isCode, () => self.add(object));
        return union(self, this.call(node, classes, self, { isNew: true }));
      }
      case "superCall": {
        const self = value(node.self);
        this.call(node, parentsOf(value(node.home)), self, { isNew: true });
        return self;
      }
      case "superGet": {
        const home = node.isStatic ? value(node.home) : prototypeOf(world, value(node.home));
        return this.on(node, [node.self, node.key], (site, self, key) =>
          world.read(site, parentsOf(home), world.asKey(site, key), self));
      }

      case "block":
        for (const local of node.locals) this.declare(local);
        return node.body.map((each, i, { length }) => this.value(each, isAwaited && i === length - 1)).at(-1) ?? new Cell(UNDEFINED);
      case "logical": {
        const left = value(node.left);
        // An object is true, so `&&` never gives one from its left.
        const kept = world.only(left, (each) => node.operator !== "&&" || !(each instanceof Obj) || each.kind === "unknown");
        return union(kept, this.under(left, () => value(node.right)));
      }
      case "if": {
        const test = value(node.test);
        const branches = this.under(test, () => [node.then, node.otherwise].map((each) => this.value(each, isAwaited)));
        return world.decide([test], union(...branches));
      }
      case "catch": return this.catch(node);
      case "finally": return this.finally(node);
      case "await": {
        const promise = this.value(node.value, true);
        this.span = node.span;
        return this.at((site) => world.awaited(site, promise));
      }
      default:
        this.statement(node);
        return new Cell(UNDEFINED);
    }
  }

  private statement(node: Node<"label" | "break" | "loop" | "each" | "return" | "throw" | "yield">): unknown {
    const { world } = this;
    switch (node.kind) {
      case "label":
        return this.within(node.id, () => this.value(node.body));
      case "break":
        return this.jump(node.label, this.pc);
      case "loop":
        return this.repeat(() => this.value(node.body));
      case "each":
        return this.each(node);
      case "return":
        this.value(node.value, this.awaitsReturn).pipe(this.returned);
        world.decide([this.pc], this.returned);
        return this.jump(RETURN, this.pc);
      case "throw":
        return this.on(node, [node.value], ({ pc, thrown, fails }, error) => {
          world.decide([pc], error.pipe(thrown, { span: node.span, says: "it is thrown" }));
          return world.decide([pc], fails);
        });
      case "yield":
        this.value(node.value).pipe(this.iterator!.loose);
        return world.decide([this.pc], this.iterator!.shape);
    }
  }

  /** Reads the operands in order, and then does something with them where the node stands. */
  private on(node: Expr, operands: Expr[], act: (site: Site, ...cells: Cell[]) => Cell): Cell {
    const cells = operands.map((each) => this.value(each));
    if ("span" in node) this.span = node.span;
    return this.at((site) => act(site, ...cells));
  }

  private each(node: Node<"each">): void {
    const { world } = this;
    const [iterable, count] = [this.value(node.iterable), new Cell()];
    this.repeat(() => {
      this.span = node.span;
      const items = this.at((site) => world.iterate(site, iterable, count, this.handler.fails));
      this.under(count, () => {
        this.bind(node.item, node.awaits ? this.at((site) => world.awaited(site, items)) : items);
        this.value(node.body);
      });
    });
  }

  private handledBy(handler: Handler, body: Expr): Cell {
    const { handler: outer, awaitsReturn } = this;
    [this.handler, this.awaitsReturn] = [handler, false];
    const result = this.within(handler, () => this.value(body));
    [this.handler, this.awaitsReturn] = [outer, awaitsReturn];
    return result;
  }

  private catch({ body, error, handler }: Node<"catch">): Cell {
    const rethrows = neverEnds(handler) && !hasJump(handler);
    const inner = { thrown: new Cell(), fails: new Cell(), isCaught: this.handler.isCaught || !rethrows };
    const result = this.handledBy(inner, body);
    this.bind(error, inner.thrown);
    const handled = this.under(inner.fails, () => this.value(handler));
    return this.world.decide([inner.fails], union(result, handled));
  }

  private finally({ body, cleanup }: Node<"finally">): Cell {
    const { thrown, isCaught } = this.handler;
    const inner = { thrown, fails: new Cell(), isCaught: isCaught || hasJump(cleanup) };
    const result = this.handledBy(inner, body);
    // Where the run ends at a throw, the cleanup comes after less than it otherwise would.
    this.under(inner.isCaught ? new Cell() : inner.fails, () => this.value(cleanup));
    this.at((site) => inner.fails.taint(site.fails));
    return result;
  }

  private omit(node: Node<"omit">): Cell {
    const { world } = this;
    return this.on(node, [node.object, ...node.keys], (site, object, ...keys) => {
      const made = new Obj("record");
      world.decide([world.computed(site, union(...keys))], made.shape).taint(made.loose);
      world.copyInto(site, made, object, namesOf(node.keys));
      return new Cell(made);
    });
  }

  /** Those before the first spread, and all from there on. `count` is to be marked as for a loop. */
  private listed(items: Items, count: Cell): { listed: Cell[]; spread: Cell; isListed: boolean } {
    const listed = items.map((item) => {
      if (item.kind !== "spread") return item.kind === "hole" ? new Cell(UNDEFINED) : this.value(item);
      const iterable = this.value(item.value);
      return this.at((site) => this.world.iterate(site, iterable, count));
    });
    const first = items.findIndex(({ kind }) => kind === "spread");
    return { spread: count.taint(union(...(first < 0 ? [] : listed.splice(first)))), listed, isListed: first < 0 };
  }

  private array(items: Items): Cell {
    const count = new Cell();
    const { listed, spread } = this.listed(items, count);
    const made = this.world.made("array", listed);
    spread.pipe(made.loose);
    count.taint(made.shape);
    return new Cell(made);
  }

  private call(
    node: { args: Argument[]; span: Span; types?: CallTypes },
    callees: Cell,
    self: Cell,
    { isAwaited, ...how }: Pick<Site, "isAwaited"> & Pick<Call, "isNew" | "isInvoked">,
  ): Cell {
    const { world } = this;
    const { types, span } = node;
    const count = new Cell();
    const args = this.listed(node.args, count);
    args.spread.add(UNDEFINED);
    const prototypes = types?.entities && prototypeOf(world, union(...types.entities.map((each) => this.value(each))));
    this.span = span;
    const call = { ...args, self, types, prototypes, ...how, result: new Cell() };
    // How many arguments there are can be told as surely as what they are.
    this.under(count, () => this.at((site) => world.dispatch(callees, { ...call, site }), isAwaited));
    return call.result.pipe(new Cell(), { span });
  }

  closure(fn: Fn): Obj {
    const { world } = this;
    const made = new Obj("function");
    this.capture(fn.captures, fn.span);
    made.run = (call) => {
      const { site, result } = call;
      const body = (inner: Site): Cell => new Reader(world, inner, this).body(fn, call);
      if (call.isNew && (!fn.self || fn.async || fn.generator)) world.fail(site, []);
      if (fn.generator) result.add(this.generator(fn, call));
      else if (fn.async) result.add(world.promise(site, body));
      else body(site).pipe(result);
    };
    return made;
  }

  /** Its body runs as it is iterated over. */
  private generator(fn: Fn, call: Call): Obj {
    const { world } = this;
    const iterator = new Obj("iterator");
    const { thrown, fails, shape } = iterator;
    if (contains(fn.body, "finally")) iterator.abandoned = shape;
    const pc = world.decide([call.site.pc, shape, ...(fn.async ? [world.schedule] : [])]);
    const reader = new Reader(world, { ...call.site, pc, thrown, fails, isCaught: true, isAwaited: false }, this);
    reader.body(fn, call, iterator).pipe(thrown);
    fails.taint(shape);
    // Its parameters are bound at once.
    if (fn.bindings) {
      thrown.pipe(call.site.thrown);
      fails.taint(call.site.fails);
    }
    return iterator;
  }

  private body(fn: Fn, call: Call, iterator?: Obj): Cell {
    const { world } = this;
    this.iterator = iterator;
    this.awaitsReturn = !iterator && (fn.async || !!call.site.isAwaited);
    this.span = fn.span;
    fn.params.forEach((param, index) => this.bind(param, argument(call, index)));
    if (fn.rest)
      this.bind(fn.rest, new Cell(world.holding("array", argumentsFrom(call, fn.params.length), call.site.pc)));
    if (fn.self) this.bind(fn.self, call.self);
    // The door may refuse an entry for what it is given.
    if (fn.guarded) this.at((site) => world.fail(site, [world.whole(site, argumentsFrom(call))]));
    this.value(fn.body);
    if (!neverEnds(fn.body)) this.returned.add(UNDEFINED);
    return this.returned;
  }
}
