// Reads one call of a function, or one initialiser. A variable holds all that is ever put in it.
//
// Sound because all code counts as run, and whatever is done under a test, or after a jump that may have been taken,
// has the mark of that test. A throw that nothing in the run can catch is no such jump: the run just stops short.
import type { Argument, CallTypes, ClassExpr, Expr, Fn, Local, Member, OutsideField, Span } from "../ir/nodes.js";
import { eachProperty } from "../ir/walk.js";
import { type Call, Cell, Obj, type Site, union } from "./cells.js";
import { argumentsFrom } from "./collections.js";
import { PRIVATE, SCALAR, STRING, UNDEFINED } from "./objects.js";
import { isCode } from "./protocols.js";
import type { World } from "./world.js";

type Handler = Pick<Site, "thrown" | "fails" | "isCaught">;

const RETURN = "return";

/** Whether control cannot come out of its end. */
function neverEnds(node: Expr): boolean {
  if (node.kind === "if") return neverEnds(node.then) && neverEnds(node.otherwise);
  return node.kind === "block" ? node.body.some(neverEnds) : node.kind === "return" || node.kind === "throw";
}

const isNullish = (node: Expr): boolean => node.kind === "literal" && (node.value ?? null) === null;

function hasJump(node: Expr): boolean {
  let found = false;
  eachProperty(node, (each, key) => (found ||= key === "kind" && (each.kind === "return" || each.kind === "break")));
  return found;
}

export class Reader {
  private readonly locals = new Map<number, Cell>();
  private readonly returned = new Cell();
  private span: Span;
  private handler: Handler;
  /** The marks of the tests around the present code, and, by their targets, those of the jumps that come before it. */
  private tests: Cell;
  private jumps = new Map<unknown, Cell>([[RETURN, new Cell()]]);
  /** For a generator: the iterator that it is. */
  private iterator?: Obj;
  /** The promise that a `return` here gives is awaited at once. */
  private awaitsReturn = false;

  constructor(
    private readonly world: World,
    private readonly start: Site,
    private readonly outer?: Reader,
  ) {
    [this.span, this.handler, this.tests] = [start.span, start, start.pc];
    this.jumps.set(start, new Cell());
  }

  private get pc(): Cell {
    return this.world.decide([this.tests, ...this.jumps.values()]);
  }

  private jump(target: unknown, when: Cell): void {
    this.jumps.set(target, this.world.decide([this.jumps.get(target)!, when]));
  }

  /** Does something that may throw. */
  private at<T>(act: (site: Site) => T, isAwaited = false): T {
    const { handler, span } = this;
    const fails = new Cell();
    fails.taint(handler.fails);
    const result = act({ ...this.start, ...handler, span, pc: this.pc, fails, isAwaited });
    if (handler.isCaught) this.jump(handler, fails);
    return result;
  }

  private under<T>(test: Cell, body: () => T): T {
    const { tests, span } = this;
    this.tests = this.world.decide([tests], this.world.decide([test], undefined, { span, says: "it decides what runs next" }));
    const result = body();
    this.tests = tests;
    return result;
  }

  private within<T>(target: unknown, body: () => T): T {
    this.jumps.set(target, new Cell());
    const result = body();
    this.jumps.delete(target);
    return result;
  }

  private handledBy(handler: Handler, body: Expr): Cell {
    const { handler: outer, awaitsReturn } = this;
    [this.handler, this.awaitsReturn] = [handler, false];
    const result = this.within(handler, () => this.value(body));
    [this.handler, this.awaitsReturn] = [outer, awaitsReturn];
    return result;
  }

  /** A jump in one round comes before all of the next. */
  private repeat(body: () => unknown): Cell {
    const heads = [...this.jumps].map(([target, cell]) => [target, this.world.decide([cell])] as const);
    this.jumps = new Map(heads);
    body();
    for (const [target, head] of heads) this.jumps.get(target)!.taint(head);
    return new Cell(UNDEFINED);
  }

  value(node: Expr, isAwaited = false): Cell {
    const { world } = this;
    const value = (inner: Expr): Cell => this.value(inner);
    /** Reads the operands in order, and then does something with them where the node stands. */
    const on = (operands: Expr[], act: (site: Site, ...cells: Cell[]) => Cell): Cell => {
      const cells = operands.map(value);
      if ("span" in node) this.span = node.span;
      return this.at((site) => act(site, ...cells));
    };
    const computed = (operands: Expr[], ...things: [typeof SCALAR, ...(typeof SCALAR)[]]): Cell =>
      on(operands, (site, ...cells) => world.computed(site, union(...cells), ...things));
    if ("span" in node) this.span = node.span;
    // prettier-ignore
    switch (node.kind) {
      case "literal": return new Cell(world.literal(node.value));
      case "private": return world.key(PRIVATE + node.id);
      case "bigint": return new Cell(world.unknown());
      // Only a pattern that remembers where it stopped can keep anything.
      case "regexp": return new Cell(/[gy]/.test(node.flags) ? world.unknown() : world.builtin("RegExp.literal"));
      case "local": return this.local(node.id);
      case "global": return this.at((site) => world.stored(site, world.global(node.id), new Cell(), new Cell()));
      case "builtin": return new Cell(node.name === "undefined" ? UNDEFINED : /^(?:NaN|Infinity)$/.test(node.name) ? SCALAR : world.builtin(node.name));
      case "api": return new Cell(world.builtin(`ts-surety.${node.name}`));
      case "unread": return new Cell(world.unread(node.source, node.pure));
      case "store": return world.outside(node.type);
      case "effect": case "adopt": return world.declare(node, value(node.name));
      case "intrinsic": case "unsupported":
        return "hidesNothing" in node ? new Cell() : this.at((site) => world.lost(site, "this code is not followed"));

      case "block":
        for (const local of node.locals) this.declare(local);
        return node.body.map((each, i) => this.value(each, isAwaited && i === node.body.length - 1)).at(-1) ?? new Cell(UNDEFINED);
      case "initialize": return value(node.value).pipe(this.local(node.id));
      case "assign": {
        const assigned = value(node.value);
        world.decide([this.pc], assigned.pipe(this.local(node.id), { span: node.span }));
        return assigned;
      }
      case "assignGlobal": return on([node.value], (site, assigned) => (world.assign(site, node.id, assigned), assigned));

      case "unary":
        if (node.operator === "typeof") return value(node.operand).taint(new Cell(STRING));
        return node.operator === "!" ? world.scalar(value(node.operand)) : computed([node.operand], SCALAR);
      case "step": return computed([node.operand], SCALAR);
      case "template": return computed(node.parts, STRING);
      case "binary":
        if (node.operator === "==" && [node.left, node.right].some(isNullish)) return world.scalar(value(node.left), value(node.right));
        return on([node.left, node.right], (site, left, right) => world.operate(site, node.operator, left, right));
      case "logical": {
        const left = value(node.left);
        return union(left, this.under(left, () => value(node.right)));
      }

      case "if": {
        const test = value(node.test);
        return world.decide([test], this.under(test, () => union(this.value(node.then, isAwaited), this.value(node.otherwise, isAwaited))));
      }
      case "label": return (this.within(node.id, () => value(node.body)), new Cell(UNDEFINED));
      case "break": return (this.jump(node.label, this.pc), new Cell());
      case "loop": return this.repeat(() => value(node.body));
      case "each": {
        const [iterable, count] = [value(node.iterable), new Cell()];
        return this.repeat(() => {
          this.span = node.span;
          const items = this.at((site) => world.iterate(site, iterable, count));
          this.under(count, () => {
            (node.awaits ? this.at((site) => world.awaited(site, items)) : items).pipe(this.declare(node.item));
            value(node.body);
          });
        });
      }
      case "return": {
        const [given, { pc }] = [this.value(node.value, this.awaitsReturn), this];
        world.decide([pc], given.pipe(this.returned));
        return (this.jump(RETURN, pc), new Cell());
      }
      case "throw":
        return on([node.value], (site, error) => {
          world.decide([site.pc], error.pipe(site.thrown, { span: node.span, says: "it is thrown" }));
          return (world.decide([site.pc], site.fails), new Cell());
        });
      case "catch": {
        const rethrows = neverEnds(node.handler) && !hasJump(node.handler);
        const inner = { thrown: new Cell(), fails: new Cell(), isCaught: this.handler.isCaught || !rethrows };
        const result = this.handledBy(inner, node.body);
        inner.thrown.pipe(this.declare(node.error));
        return world.decide([inner.fails], union(result, this.under(inner.fails, () => value(node.handler))));
      }
      case "finally": {
        const { thrown, isCaught } = this.handler;
        const inner = { thrown, fails: new Cell(), isCaught: isCaught || hasJump(node.cleanup) };
        const result = this.handledBy(inner, node.body);
        // Where the run ends at a throw, the cleanup comes after less than it otherwise would.
        this.under(inner.isCaught ? new Cell() : inner.fails, () => value(node.cleanup));
        this.at((site) => inner.fails.taint(site.fails));
        return result;
      }
      case "await": {
        const promise = this.value(node.value, true);
        this.span = node.span;
        return this.at((site) => world.awaited(site, promise));
      }
      case "yield":
        return on([node.value], (site, item) => {
          item.pipe(this.iterator!.loose);
          return (world.decide([site.pc], this.iterator!.shape), new Cell(UNDEFINED));
        });

      case "array": return this.array(node.items);
      case "take": return on([node.iterable], (site, iterable) => world.take(site, iterable));
      case "omit": return on([node.object, ...node.keys], (site, object, ...keys) => {
        const made = new Obj("record");
        const names = node.keys.flatMap((key) => (key.kind === "literal" ? String(key.value) : []));
        world.decide([world.computed(site, union(...keys))], made.shape).taint(made.loose);
        return (world.copyInto(site, made, object!, new Set(names)), new Cell(made));
      });
      case "keysIn": return on([node.object], (site, object) => world.keysIn(site, object));
      case "object": return new Cell(this.filled(new Obj("record"), node.members));
      case "get": return on([node.object, node.key], (site, object, key) => world.read(site, object, world.asKey(site, key)).pipe(new Cell(), { span: site.span }));
      case "set": case "define":
        return on([node.object, node.key, node.value], (site, object, key, stored) => (world.write(site, object, world.asKey(site, key), stored), stored));
      case "delete":
        return on([node.object, node.key], (site, object, key) => (world.write(site, object, world.asKey(site, key), new Cell(UNDEFINED)), world.scalar(object)));

      case "function": return new Cell(this.closure(node.fn));
      case "class": return new Cell(this.class(node));
      case "outsideInstance": {
        const object = this.filled(new Obj("record"), [], node.fields);
        if (node.of) (node.isStatic ? value(node.of) : this.prototypeOf(value(node.of))).pipe(object.parents);
        for (const { key } of node.overridden) this.at((site) => world.write(site, new Cell(object), value(key), world.lost(site, "this member may be overridden")));
        return new Cell(object);
      }
      case "call": {
        const callee = value(node.callee);
        return this.call(node, callee, node.receiver ? value(node.receiver) : new Cell(UNDEFINED), { isAwaited });
      }
      case "invoke": {
        const [object, key] = [value(node.object), value(node.key)];
        return this.call(node, this.at((site) => world.read(site, object, world.asKey(site, key))), object, { isAwaited, isInvoked: true });
      }
      case "new": {
        const [classes, object, self] = [value(node.callee), new Obj("record"), new Cell()];
        this.prototypeOf(classes).pipe(object.parents);
        classes.once(isCode, () => self.add(object));
        return union(self, this.call(node, classes, self, { isNew: true }));
      }
      case "superCall": {
        const self = value(node.self);
        return (this.call(node, this.parentsOf(value(node.home)), self, { isNew: true }), self);
      }
      case "superGet": {
        const home = node.isStatic ? value(node.home) : this.prototypeOf(value(node.home));
        return on([node.self, node.key], (site, self, key) => world.read(site, this.parentsOf(home), world.asKey(site, key), self));
      }
    }
  }

  private declare({ id }: Local): Cell {
    return this.locals.set(id, new Cell()).get(id)!;
  }

  private local(id: number): Cell {
    return this.locals.get(id) ?? this.outer!.local(id);
  }

  /** Gives a variable that the code has captured. */
  capture(id: number, value: Cell): void {
    this.locals.set(id, value);
  }

  /** Those before the first spread, and all from there on. `count` is to be marked as for a loop. */
  private listed(items: (Argument | { kind: "hole" })[], count: Cell): { listed: Cell[]; spread: Cell; isListed: boolean } {
    const listed = items.map((item) => {
      if (item.kind !== "spread") return item.kind === "hole" ? new Cell(UNDEFINED) : this.value(item);
      const iterable = this.value(item.value);
      return this.at((site) => this.world.iterate(site, iterable, count));
    });
    const first = items.findIndex(({ kind }) => kind === "spread");
    return { spread: count.taint(union(...(first < 0 ? [] : listed.splice(first)))), listed, isListed: first < 0 };
  }

  private array(items: (Argument | { kind: "hole" })[]): Cell {
    const count = new Cell();
    const { listed, spread } = this.listed(items, count);
    const made = this.world.made("array", listed);
    spread.pipe(made.loose);
    count.taint(made.shape);
    return new Cell(made);
  }

  private call(
    node: { args: Argument[]; span: Span; types?: CallTypes; isDropped?: boolean },
    callees: Cell,
    self: Cell,
    { isAwaited, ...how }: Pick<Site, "isAwaited"> & Pick<Call, "isNew" | "isInvoked">,
  ): Cell {
    const { types, isDropped, span } = node;
    const count = new Cell();
    const args = this.listed(node.args, count);
    args.spread.add(UNDEFINED);
    const prototypes = types?.entities && this.prototypeOf(union(...types.entities.map((each) => this.value(each))));
    this.span = span;
    const call = { ...args, self, types, prototypes, ...how, isDropped, result: new Cell() };
    // How many arguments there are can be told as surely as what they are.
    return this.under(count, () => this.at((site) => this.world.dispatch(callees, { ...call, site }), isAwaited)).pipe(new Cell(), { span });
  }

  closure(fn: Fn): Obj {
    const made = new Obj("function");
    made.run = (call) => {
      const { site, result } = call;
      const body = (inner: Site, iterator?: Obj): Cell => new Reader(this.world, inner, this).body(fn, call, iterator);
      if (!fn.generator) return void (fn.async ? result.add(this.world.promise(site, (inner) => body(inner))) : body(site).pipe(result));
      // Its body runs as it is iterated over.
      const iterator = new Obj("iterator");
      const { thrown, fails, shape } = iterator;
      const pc = this.world.decide([site.pc, shape, ...(fn.async ? [this.world.schedule] : [])]);
      body({ ...site, pc, thrown, fails, isCaught: true, isAwaited: false }, iterator).pipe(iterator.thrown);
      // Its parameters are bound at once.
      if (fn.bindings) thrown.pipe(site.thrown);
      if (fn.bindings) fails.taint(site.fails);
      fails.taint(shape);
      result.add(iterator);
    };
    return made;
  }

  private body(fn: Fn, call: Call, iterator?: Obj): Cell {
    [this.iterator, this.awaitsReturn] = [iterator, !iterator && (fn.async || !!call.site.isAwaited)];
    fn.params.forEach((param, index) => (call.listed[index] ?? call.spread).pipe(this.declare(param)));
    if (fn.rest) this.declare(fn.rest).add(this.world.holding("array", argumentsFrom(call, fn.params.length), call.site.pc));
    if (fn.self) call.self.pipe(this.declare(fn.self));
    this.span = fn.span;
    // The door may refuse an entry for what it is given.
    if (fn.guarded) this.at((site) => this.world.fail(site, [this.world.whole(site, argumentsFrom(call))]));
    this.value(fn.body);
    if (!neverEnds(fn.body)) this.returned.add(UNDEFINED);
    return this.returned;
  }

  private filled(object: Obj, members: (Member | { kind: "spread"; value: Expr })[], fields: OutsideField[] = []): Obj {
    const { world } = this;
    const put = (key: Expr, value: Cell, keys = this.value(key)): void => {
      const name = key.kind === "literal" ? String(key.value) : key.kind === "private" ? PRIVATE + key.id : undefined;
      // A function is named after its key.
      if (name === undefined || name === "__proto__") return this.at((site) => world.write(site, new Cell(object), world.asKey(site, keys), keys.taint(value.pipe(new Cell()))));
      value.pipe(object.member(name));
      object.declares.add(name);
    };
    for (const { key, global } of fields) put(key, new Cell({ kind: "field", global }));
    for (const [index, member] of members.entries()) {
      if (member.kind === "spread") {
        const later = members.slice(index).flatMap((each) => (each.kind === "value" && each.key.kind === "literal" ? String(each.key.value) : []));
        const source = this.value(member.value);
        this.at((site) => world.copyInto(site, object, source, new Set(later)));
        continue;
      }
      const [keys, code] = [this.value(member.key), this.value(member.value)];
      put(member.key, member.kind === "value" ? code : new Cell({ kind: member.kind, code }), keys);
    }
    return object;
  }

  private class(node: ClassExpr): Obj {
    const [made, prototype] = [new Obj("function"), new Obj("record")];
    const parents = node.parent ? this.value(node.parent) : new Cell();
    const [construct, fields] = [node.construct, node.fields].map((fn) => new Cell(...(fn ? [this.closure(fn)] : [])));
    for (const [holder, key, value] of [[made, "prototype", prototype], [prototype, "constructor", made]] as const) {
      holder.member(key).add(value);
      holder.declares.add(key);
    }
    this.filled(prototype, node.members);
    this.filled(made, node.statics, node.staticFields);
    this.prototypeOf(parents.pipe(made.parents)).pipe(prototype.parents);
    made.run = (call) => {
      const again = { ...call, site: this.world.repeatedly(call.site) };
      this.world.dispatch(fields!, { ...again, result: new Cell() });
      this.world.dispatch(node.construct ? construct! : parents, again);
    };
    return made;
  }

  /** An instance of a class that is not the program's is of no known kind. */
  private prototypeOf(classes: Cell): Cell {
    const found = classes.taint(new Cell());
    classes.watch((made) => (made.kind === "function" ? (made as Obj).member("prototype").pipe(found) : found.add(made instanceof Obj ? made : this.world.unknown())));
    return found;
  }

  private parentsOf(holders: Cell): Cell {
    const found = holders.taint(new Cell());
    holders.watch((thing) => thing instanceof Obj && thing.parents.pipe(found));
    return found;
  }
}
