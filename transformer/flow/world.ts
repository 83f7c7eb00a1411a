// Calls, and the operators that look into objects.
//
// Sound because a function is read afresh for each call, or else, in a recursion, that call is merged with an open one.
import type { DataType } from "../../runtime/data-type.js";
import type { AdoptExpr, BinaryOperator, EffectExpr, GlobalId } from "../ir/nodes.js";
import { Builtins } from "./builtins.js";
import { type Call, Cell, type Effect, type Foreign, type Frame, Obj, type Site, type Thing, union } from "./cells.js";
import { argument, argumentsFrom } from "./collections.js";
import { isEnvironment, isPrimitive, isText, SCALAR, STRING } from "./objects.js";

const isForeign = (thing: Thing): boolean => thing instanceof Obj && thing.foreign !== undefined;

export abstract class World extends Builtins {
  abstract unread(source: string, isPure?: boolean): Obj;
  abstract outside(type: DataType): Cell;
  abstract declare(node: EffectExpr | AdoptExpr, names: Cell): Cell;
  protected abstract callEffect(effect: Effect, call: Call): Cell;
  /** What the same field holds in other instances. */
  abstract elsewhere(field: GlobalId): Cell;
  /** What the variables of that name hold, of those that a function captures. */
  abstract enclosed(file: string, name: string): Cell;

  /** What an invocation calls. Code that is not read stands for all its methods, and calls back whatever it holds. */
  methodsOf(site: Site, objects: Cell, keys: Cell): Cell {
    const found = this.read(
      site,
      this.only(objects, (each) => !isForeign(each)),
      keys,
    );
    objects.once(isForeign, () =>
      keys.watch((key) => found.add(this.method(key.kind === "literal" ? String(key.value) : undefined))),
    );
    return found;
  }

  dispatch(callees: Cell, given: Call): Cell {
    const { site, result } = given;
    const call = { ...given, site: { ...site, pc: this.decide([site.pc, callees]) } };
    this.decide([callees], result);
    if (!call.isInvoked) this.mayNotBeCode(call.site, callees);
    const sortOf = (callee: Thing): unknown =>
      callee.kind === "unknown" ? (callee as Obj).foreign : isPrimitive(callee) ? "primitive" : callee;
    callees.bySort(sortOf, (alike, callee) =>
      (callee.kind === "unknown"
        ? this.callUnknown(alike, (callee as Obj).foreign, call)
        : this.callThing(callee, call)
      )?.pipe(result),
    );
    return result;
  }

  private callThing(callee: Thing, call: Call): Cell | void {
    if (callee instanceof Obj && callee.run) return this.enter(callee, call);
    if (callee.kind === "effect") return this.callEffect(callee, call);
    if (callee.kind === "method") return this.callMethod(callee.name, call);
    if (callee.kind === "builtin" && callee.name === "ts-surety.guaranteed") return this.guarded(argument(call, 1));
    if (callee.kind === "builtin") return this.inherit(call, this.callBuiltin(callee.name, call));
    return this.fail(call.site, []);
  }

  private callUnknown(callees: Cell, foreign: Foreign | undefined, call: Call): Cell {
    if (foreign || !call.isInvoked) {
      const self = call.isNew ? callees : union(callees, call.self);
      return this.inherit(call, this.mix("", { ...call, self }, foreign ?? {}));
    }
    // Data holds no code. It stands for a method of its receiver, which has been found beside it, and may be bound.
    const bound = new Cell();
    callees.eachObject(({ loose }) => loose.taint(bound));
    return bound;
  }

  /** For `super(...)` of a class that is not read: the instance is also what that makes. */
  private inherit({ isNew, self }: Call, made: Cell): Cell {
    if (isNew) self.eachObject(({ parents, loose }) => made.pipe(parents).taint(loose));
    return made;
  }

  /** The door may refuse an entry for what it is given. */
  guarded(entries: Cell): Cell {
    const entry = new Obj("function");
    entry.run = (call) => {
      if (call.site.stack?.outer) this.fail(call.site, [this.whole(call.site, argumentsFrom(call))]);
      this.dispatch(entries, call);
    };
    return new Cell(entry);
  }

  private enter(callee: Obj, call: Call): void {
    const { site, self, listed, spread, result } = call;
    const isAlike = ({ call: { site: open }, callee: other }: Frame): boolean =>
      other === callee && open.isCaught === site.isCaught && !open.isAwaited === !site.isAwaited;
    let open = site.stack;
    while (open && !isAlike(open)) open = open.outer;
    if (open) return this.merge(call, open.call);
    // Copies, so that a merged call adds nothing to the caller's own.
    const copy = (cell: Cell): Cell => cell.pipe(new Cell());
    const own = { ...site, pc: copy(site.pc), thrown: new Cell(), fails: new Cell() };
    const inner = {
      ...call,
      site: own,
      self: copy(self),
      listed: listed.map(copy),
      spread: copy(spread),
      result: new Cell(),
    };
    Object.assign(own, { stack: { callee, call: inner, outer: site.stack } });
    this.leave(inner, { site, result });
    callee.run!(inner);
  }

  private leave(from: Call, { site, result }: Pick<Call, "site" | "result">): void {
    from.result.pipe(result);
    from.site.thrown.pipe(site.thrown);
    from.site.fails.taint(site.fails);
  }

  private merge(call: Call, open: Call): void {
    if (!open.site.moment) open.site.reentered?.add(SCALAR);
    call.site.pc.taint(open.site.pc);
    call.self.pipe(open.self);
    open.listed.forEach((cell, index) => argument(call, index).pipe(cell));
    argumentsFrom(call, open.listed.length).pipe(open.spread);
    this.leave(open, call);
    // The stack may run out.
    this.fail(call.site, []);
  }

  /** An object is converted to be a key. */
  asKey(site: Site, keys: Cell): Cell {
    const converted = keys.pipe(new Cell());
    keys.once(
      (each) => each instanceof Obj,
      () => this.computed(site, keys).taint(converted),
    );
    return converted;
  }

  operate(site: Site, operator: BinaryOperator, left: Cell, right: Cell): Cell {
    if (operator === "===") return this.scalar(left, right);
    if (operator === "in" || operator === "instanceof") {
      const [object, other] = operator === "in" ? [right, this.asKey(site, left)] : [left, right];
      const answer = this.scalar(object, other);
      const [keys, shapes] = this.namesIn(site, object, other);
      for (const each of [keys, shapes]) each.taint(answer);
      (operator === "in" ? object : other).once(
        (each) => isPrimitive(each) || each.kind === "unknown",
        () => this.fail(site, [answer], answer),
      );
      if (operator === "instanceof")
        this.call(
          site,
          this.only(this.read(site, right, this.key("@@Symbol.hasInstance")), ({ kind }) => kind === "function"),
          right,
          left,
        ).taint(answer);
      return answer;
    }
    return operator === "+" ? this.sum(site, left, right) : this.computed(site, union(left, right), SCALAR);
  }

  /** An object may turn into a number or into a string. */
  private sum(site: Site, left: Cell, right: Cell): Cell {
    const operands = union(left, right);
    const result = this.computed(site, operands);
    const isNoText = (each: Thing): boolean => !isText(each);
    left.once(isNoText, () => right.once(isNoText, () => result.add(SCALAR)));
    operands.once(
      (each) => isText(each) || !isPrimitive(each),
      () => result.add({ kind: "string", parts: [left, right] }),
    );
    return result;
  }

  /** For an array pattern. An array keeps its elements in their places. */
  take(site: Site, iterables: Cell): Cell {
    const others = new Obj("array");
    this.iterate(
      site,
      this.only(iterables, ({ kind }) => kind !== "array"),
      others.shape,
    ).pipe(others.loose);
    const taken = this.only(iterables, ({ kind }) => kind === "array");
    iterables.once(
      ({ kind }) => kind !== "array",
      () => taken.add(others),
    );
    return taken;
  }

  keysIn(site: Site, objects: Cell): Cell {
    const [keys, shapes] = this.namesIn(site, objects.pipe(new Cell(this.pollution)), new Cell(STRING));
    return new Cell(this.holding("array", keys, keys, shapes));
  }

  /** The keys that they have or inherit, and the marks of which those are. `asked` is the name, if only one matters. */
  private namesIn(site: Site, objects: Cell, asked: Cell): [keys: Cell, shapes: Cell] {
    const [chain, keys, shapes] = [objects.pipe(new Cell()), new Cell(STRING), new Cell()];
    chain.taint(keys, { span: site.span });
    chain.watch((each) => {
      if (isEnvironment(each)) this.readEnvironment(site, asked).taint(shapes);
      if (!(each instanceof Obj)) return;
      each.ready.keys.taint(keys);
      each.shape.taint(shapes);
      each.parents.pipe(chain);
    });
    return [keys, shapes];
  }
}
