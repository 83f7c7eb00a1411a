// Reads IR. Sound because it ignores conditions and order: all of a function counts as run once any of it may be.
import type { Argument, CallTypes, ClassExpr, Expr, Fn, Local, Member, OutsideField } from "../ir/nodes.js";
import { LIBRARY } from "./allowlist.js";
import type { Call, Calls } from "./calls.js";
import { UNREAD } from "./objects.js";
import { type Activation, Cell, Holder, type Key, PRIVATE, type Site, SYMBOL, type Thing, union } from "./things.js";

export const EFFECT: Thing = { kind: "effect" };

const REPLACED: Thing = { kind: "ambient", construct: "a member that may be overridden", instead: "Make it private." };

/** Where a class keeps its constructor and the initialiser of its fields. */
const MAKERS = `${PRIVATE}new`;

type Spread = { kind: "spread"; value: Expr };
export type World = Calls & { assign(site: Site, id: string, value: Cell): Cell };

export class Reader {
  private readonly locals = new Map<number, Cell>();
  private readonly returned = new Cell();

  constructor(
    private readonly world: World,
    private site: Site,
    private readonly outer?: Reader,
  ) {}

  value(node: Expr): Cell {
    const { world } = this;
    if ("span" in node) this.site = { ...this.site, span: node.span };
    const { site } = this;
    const value = (inner: Expr): Cell => this.value(inner);
    /** For a node whose value is `result`, once `parts` have been read. */
    const after = (_parts: unknown, result = world.justData): Cell => result;
    const converted = (...operands: Expr[]): Cell =>
      after(world.expose(site, union(...operands.map(value)), "convert"));
    const holding = (kind: Holder["kind"], contents: Cell[]): Cell => {
      const holder = new Holder(kind);
      return after(union(...contents).pipe(holder.loose), new Cell(holder));
    };
    // prettier-ignore
    switch (node.kind) {
      case "literal": return node.value === undefined || node.value === null ? new Cell() : world.justData;
      case "bigint": case "regexp": case "private": case "break": case "store": return world.justData;
      case "local": return this.local(node.id);
      case "global": return world.obtained(site, world.global(node.id));
      case "builtin":
        return new Cell(world.builtin(node.name)).watch((it) => it.kind === "ambient" && world.touch(site, it));
      case "intrinsic": return new Cell(world.method("resolve"));
      case "api": return new Cell(node.name === "guaranteed" ? { kind: "guaranteed" } : EFFECT);
      case "effect": case "adopt": return new Cell(EFFECT);
      case "unread": return new Cell(node.pure ? world.builtin(LIBRARY) : UNREAD);
      case "unsupported": return new Cell(world.touch(site, { ...node, kind: "ambient" }));

      case "block":
        for (const local of node.locals) this.declare(local);
        return node.body.map(value).at(-1) ?? new Cell();
      case "initialize": case "assign": return value(node.value).pipe(this.local(node.id));
      case "assignGlobal": return world.assign(site, node.id, value(node.value));
      case "unary":
        if (node.operator !== "!" && node.operator !== "typeof") return converted(node.operand);
        // Asking whether a global exists does nothing with it.
        return after(node.operand.kind === "builtin" || value(node.operand));
      case "step": return converted(node.operand);
      case "template": return converted(...node.parts);
      case "keysIn": return converted(node.object);
      case "binary":
        if (node.operator === "instanceof") return after(world.expose(site, this.test(value(node.left), value(node.right)), "convert"));
        return node.operator === "===" ? after([node.left, node.right].map(value)) : converted(node.left, node.right);

      case "logical": return union(value(node.left), value(node.right));
      case "if": return after(value(node.test), union(value(node.then), value(node.otherwise)));
      case "label": case "loop": return value(node.body);
      case "each": {
        const items = world.unwrap(site, value(node.iterable), "iterate");
        (node.awaits ? world.unwrap(site, items, "await") : items).pipe(this.declare(node.item));
        return value(node.body);
      }
      case "return": case "yield": return after(value(node.value).pipe(this.returned), new Cell());
      case "throw": return after(value(node.value).pipe(world.thrown), new Cell());
      case "catch":
        return after(world.thrown.pipe(this.declare(node.error)), union(value(node.body), value(node.handler)));
      case "finally": return union(value(node.body), value(node.cleanup));
      case "await": return world.unwrap(site, value(node.value), "await");

      case "array":
        return holding("collection", node.items.flatMap((it) => (it.kind === "hole" ? [] : this.argument(it))));
      case "take": return holding("collection", [world.unwrap(site, value(node.iterable), "iterate")]);
      case "omit": return holding("object", [converted(...node.keys), world.contents(site, value(node.object))]);
      case "object": return new Cell(this.filled(new Holder("object"), node.members));
      case "get": return world.read(site, value(node.object), this.key(node.key));
      case "set": case "define": case "delete": {
        const stored = node.kind === "delete" ? world.justData : value(node.value);
        return after(world.write(site, value(node.object), this.key(node.key), stored), stored);
      }
      case "function": return this.closure(node.fn);
      case "class": return this.class(node);
      case "outsideInstance": {
        const object = this.filled(new Holder("object"), [], node.fields);
        if (node.of) (node.isStatic ? value(node.of) : this.prototypeOf(value(node.of))).pipe(object.parents);
        for (const { key } of node.overridden) object.member(this.key(key)).add(REPLACED);
        return new Cell(object);
      }

      case "call":
        return world.dispatch(value(node.callee), this.call(site, node.receiver && value(node.receiver), node));
      case "invoke": {
        const object = value(node.object);
        return world.dispatch(world.read(site, object, this.key(node.key)), this.call(site, object, node));
      }
      case "new": {
        const [classes, object, self] = [value(node.callee), new Holder("object"), new Cell()];
        this.prototypeOf(classes).pipe(object.parents);
        classes.watch(({ kind }) => kind === "function" && self.add(object));
        return union(self, this.construct(classes, this.call(site, self, node)));
      }
      case "superCall": {
        const call = this.call(site, value(node.self), node);
        return after(this.construct(this.parentsOf(value(node.home)), call), call.self);
      }
      case "superGet": {
        const home = node.isStatic ? value(node.home) : this.prototypeOf(value(node.home));
        return world.read(site, this.parentsOf(home), this.key(node.key), value(node.self));
      }
    }
  }

  /** What an effect throws is no copy, so it may be of a class that is tested for, with that class's methods. */
  private test(tested: Cell, classes: Cell): Cell {
    const [instance, found] = [new Holder("object"), new Cell()];
    this.prototypeOf(classes).pipe(instance.parents);
    classes.pipe(found, (each) => each === UNREAD || each === this.world.builtin(LIBRARY));
    classes.watch(({ kind }) => kind === "function" && found.add(instance));
    return union(
      tested.watch(({ kind }) => kind === "thrown" && found.pipe(this.world.thrown)),
      classes,
    );
  }

  private declare({ id }: Local): Cell {
    return this.locals.set(id, new Cell()).get(id)!;
  }

  private local(id: number): Cell {
    return this.locals.get(id) ?? this.outer!.local(id);
  }

  private key(node: Expr): Key {
    if (node.kind === "literal") return String(node.value);
    if (node.kind === "private") return PRIVATE + node.id;
    const isSymbol = node.kind === "get" && node.object.kind === "builtin" && node.object.name === "Symbol";
    if (isSymbol && node.key.kind === "literal") return SYMBOL + String(node.key.value);
    this.world.expose(this.site, this.value(node), "convert");
    return undefined;
  }

  private argument(node: Argument): Cell {
    return node.kind === "spread" ? this.world.unwrap(this.site, this.value(node.value), "iterate") : this.value(node);
  }

  private call(site: Site, self = new Cell(), { args, types }: { args: Argument[]; types?: CallTypes }): Call {
    const listed = args.map((each) => this.argument(each));
    const first = args.findIndex(({ kind }) => kind === "spread");
    const spread = union(...(first < 0 ? [] : listed.splice(first)));
    return { site, self, spread, listed, result: new Cell(), entities: types?.entities && this.made(types.entities) };
  }

  /** Data that may hold instances of the classes anywhere, or be one. */
  private made(classes: Expr[]): Cell {
    const [part, instance] = [new Holder("collection"), new Holder("object")];
    this.prototypeOf(union(...classes.map((each) => this.value(each)))).pipe(instance.parents);
    return new Cell(this.world.data, part, instance).pipe(part.loose).pipe(instance.loose);
  }

  /** Runs the constructors of `classes`, and of all their ancestors. */
  private construct(classes: Cell, call: Call): Cell {
    const chain = classes.pipe(new Cell());
    this.parentsOf(chain).pipe(chain);
    chain.watch((made) => made instanceof Holder && this.world.dispatch(made.member(MAKERS), call));
    return this.world.dispatch(chain, call);
  }

  /** One that a run makes is one that it may call. */
  private closure(fn: Fn): Cell {
    const [made, activations] = [new Holder("function"), new Map<boolean, Activation>()];
    made.activate = (site) => activations.get(site.inRun) ?? new Reader(this.world, site, this).body(fn, activations);
    return this.world.obtained(this.site, new Cell(made));
  }

  private body(fn: Fn, activations: Map<boolean, Activation>): Activation {
    const [rest, box] = [new Holder("collection"), new Holder("collection")];
    if (fn.rest) this.declare(fn.rest).add(rest);
    if (fn.async || fn.generator) this.world.unwrap(this.site, this.returned, "await").pipe(box.loose);
    const [params, self] = [fn.params.map((each) => this.declare(each)), fn.self ? this.declare(fn.self) : new Cell()];
    const result = fn.async || fn.generator ? new Cell(box) : this.returned;
    activations.set(this.site.inRun, { params, rest: rest.loose, self, result });
    this.value(fn.body);
    return activations.get(this.site.inRun)!;
  }

  private filled(holder: Holder, members: (Member | Spread)[], fields: OutsideField[] = []): Holder {
    for (const { key, global } of fields) holder.member(this.key(key)).add({ kind: "field", global });
    for (const member of members) {
      const [key, code] = [member.kind === "spread" ? undefined : this.key(member.key), this.value(member.value)];
      holder.declares?.add(key);
      if (member.kind === "getter" || member.kind === "setter") holder.member(key).add({ kind: member.kind, code });
      else (member.kind === "spread" ? this.world.contents(this.site, code) : code).pipe(holder.member(key));
    }
    return holder;
  }

  private class(node: ClassExpr): Cell {
    const [made, prototype] = [new Holder("function"), new Holder("object")];
    for (const holder of [made, prototype]) holder.declares = new Set();
    for (const fn of [node.construct, node.fields]) if (fn) this.closure(fn).pipe(made.member(MAKERS));
    made.member("prototype").add(this.filled(prototype, node.members));
    prototype.member("constructor").add(this.filled(made, node.statics, node.staticFields));
    if (node.parent) this.prototypeOf(this.value(node.parent).pipe(made.parents)).pipe(prototype.parents);
    return new Cell(made);
  }

  /** The instances of a built-in class may be collections. */
  private prototypeOf(classes: Cell, found = new Cell()): Cell {
    const other = (made: Thing): Thing => (made.kind === "builtin" ? this.world.data : made);
    classes.watch((made) => (made instanceof Holder ? made.member("prototype").pipe(found) : found.add(other(made))));
    return found;
  }

  private parentsOf(holders: Cell, found = new Cell()): Cell {
    holders.watch((thing) => thing instanceof Holder && thing.parents.pipe(found));
    return found;
  }
}
