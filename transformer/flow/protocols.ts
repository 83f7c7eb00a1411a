// The ways in which JavaScript goes into a value by itself: to convert it, to iterate over it, and to await it.
//
// Sound because each runs every hook that it could, and passes on the marks of all that it looks at.
import { Cell, Obj, type Site, type Thing, union } from "./cells.js";
import { isEnvironment, isPrimitive, isText, Objects, SCALAR, STRING, UNDEFINED } from "./objects.js";

const HOOKS = /^(?:toString|toLocaleString|valueOf|toJSON|then|next|return|@@.*)$/;

export const isCode = (thing: Thing): boolean => thing.kind === "function";

export abstract class Protocols extends Objects {
  /** Marked if the source has a hand in when some task runs. It is then taken to have one in all that any task does. */
  readonly schedule = new Cell();

  /** Those of the things that pass `test`, with the mark. */
  only(cell: Cell, test: (thing: Thing) => boolean): Cell {
    const kept = cell.taint(new Cell());
    cell.watch((thing) => test(thing) && kept.add(thing));
    return kept;
  }

  /** A built-in that is given something else to call names that in its error. */
  mayNotBeCode(site: Site, callees: Cell): Cell {
    callees.once(
      ({ kind }) => kind === "string" || kind === "scalar" || kind === "unknown",
      () => this.fail(site, [], callees),
    );
    return callees;
  }

  /** A new object, with these as its elements. */
  holding(kind: Obj["kind"], elements: Cell, ...counts: Cell[]): Obj {
    const made = new Obj(kind);
    elements.pipe(made.loose);
    this.decide(counts, made.shape);
    return made;
  }

  /** An array or a record with just these members. */
  made(kind: Obj["kind"], members: object): Obj {
    const object = new Obj(kind);
    for (const [key, value] of Object.entries(members)) object.declare(key, value as Cell);
    return object;
  }

  /** All that can be reached from the values, and the marks of all that, as printing or cloning them would find it. */
  whole(site: Site, values: Cell): Cell {
    const found = values.pipe(new Cell());
    const again = this.repeatedly(site, found);
    const hooks = new Cell();
    hooks.once(isCode, () => this.call(again, hooks, found, found).pipe(found));
    const candidates = new Cell().watch((each) => isCode(each) && hooks.add(each));
    const addHooks = (cell: Cell): unknown => this.stored(again, cell, found, candidates);
    return found.watch((thing) => {
      if (isEnvironment(thing)) this.readEnvironment(site, new Cell(STRING)).pipe(found);
      if (!(thing instanceof Obj)) return;
      thing.eachMember((key, member) => {
        if (HOOKS.test(key)) addHooks(member);
        if (key.startsWith("@@")) this.mayNotBeCode(again, member);
        if (key !== "constructor" || !thing.instances) this.stored(again, member, found, found);
      });
      thing.rests.watch((rest) => rest.kind === "rest" && rest.values.pipe(found));
      if (thing.kind === "record") addHooks(thing.loose);
      if (thing.kind === "iterator") again.pc.taint(thing.shape);
      this.stored(again, thing.loose, found, found);
      for (const part of [thing.keys, thing.shape, thing.parents, thing.thrown, thing.fails]) part.pipe(found);
    });
  }

  /** A primitive that is computed from the operands. Only an operand that is not a plain one can make it throw. */
  computed(site: Site, operands: Cell, ...things: Thing[]): Cell {
    const all = this.whole(site, operands);
    all.once(
      (thing) => !isPrimitive(thing),
      () => this.fail(site, [all]),
    );
    return all.taint(new Cell(...things), { span: site.span });
  }

  /**
   * What a loop is given. `count` is to be marked if the source has a hand in how many there are, and `abandoned` is
   * marked if it has one in whether a throw ends the loop.
   */
  iterate(site: Site, iterables: Cell, count = new Cell(), abandoned = site.fails): Cell {
    const [sources, items] = [iterables.pipe(new Cell()), new Cell()];
    const again = this.repeatedly(site, count);
    this.decide([sources], count);
    sources.taint(items);
    count.taint(items);
    sources.watch((source) => {
      if (isText(source)) return items.add(STRING);
      // The error names a number that cannot be iterated over.
      if (!(source instanceof Obj)) return this.fail(site, [sources], source === SCALAR ? sources : undefined);
      if (source.abandoned) this.decide([abandoned], source.abandoned);
      this.decide([source.shape], count);
      if (source.kind === "record" || source.kind === "function")
        return this.byProtocol(again, source, { sources, items, count, abandoned });
      const values = this.contents(site, source);
      if (source.kind === "map") return items.add(this.made("array", [source.keys, values]));
      if (source.kind === "iterator") {
        again.pc.taint(source.shape);
        source.thrown.pipe(site.thrown);
        source.fails.taint(site.fails);
      }
      if (source.kind === "unknown") this.fail(site, [sources, source.keys.pipe(values)], sources);
      return values.pipe(items);
    });
    return items;
  }

  /** For an object that may be an iterable or an iterator of the program's own. */
  private byProtocol(site: Site, object: Obj, loop: Record<"sources" | "items" | "count" | "abandoned", Cell>): void {
    const { sources, items, count, abandoned } = loop;
    const self = new Cell(object);
    const invoke = (name: string, at = site): Cell =>
      this.call(at, this.only(this.mayNotBeCode(at, this.read(site, self, this.key(name))), isCode), self);
    this.fail(site, [sources]);
    for (const name of ["@@Symbol.iterator", "@@Symbol.asyncIterator"]) invoke(name).pipe(sources);
    invoke("return", this.repeatedly(site, abandoned));
    const steps = this.awaited({ ...site, pc: new Cell() }, invoke("next"));
    this.read(site, steps, this.key("value")).pipe(items);
    this.decide([this.read(site, steps, this.key("done"))], count);
    // An instance of a class that extends a built-in collection.
    object.loose.pipe(items);
  }

  awaited(site: Site, values: Cell): Cell {
    const [sources, found] = [values.pipe(new Cell()), new Cell()];
    const waits = { span: site.span, says: "it may decide how long this waits, and so the order of tasks" };
    this.decide([site.pc], this.schedule, waits);
    // A marked value takes no longer to await than any other, unless it may be a promise.
    const chosenIn = (cell: Cell): void => {
      this.decide([cell], this.schedule, waits);
      this.decide([site.pc, cell], site.fails);
    };
    const follow = (cell: Cell): void =>
      cell.once(
        ({ kind }) => kind === "promise" || kind === "unknown",
        () => chosenIn(cell),
      );
    follow(values);
    sources.taint(found);
    sources.watch((source) => {
      if (source.kind !== "promise") found.add(source);
      if (!(source instanceof Obj)) return;
      if (source.kind === "record")
        return this.byThen(site, source, (promise, then) => {
          sources.add(promise);
          chosenIn(union(sources, then));
        });
      if (source.kind !== "promise" && source.kind !== "unknown") return;
      source.loose.pipe(sources);
      follow(source.loose);
      source.thrown.pipe(site.thrown);
      source.fails.taint(site.fails);
      this.decide([source.shape], this.schedule, waits);
      if (source.kind === "unknown") this.fail(site, []);
    });
    return found;
  }

  /** If the object has a `then`, gives `use` the promise that this settles. */
  private byThen(site: Site, object: Obj, use: (promise: Obj, then: Cell) => unknown): void {
    const self = new Cell(object);
    const then = this.only(this.read(site, self, this.key("then")), isCode);
    const settle = (inner: Site, made: Obj): Cell => {
      this.call(inner, then, self, ...this.resolvers(made));
      return new Cell();
    };
    then.once(isCode, () => use(this.promise({ ...site, isAwaited: false }, settle), then));
  }

  /** The two functions that settle a promise. */
  resolvers(promise: Obj): Cell[] {
    return [promise.loose, promise.thrown].map((outcome) => {
      const settle = new Obj("function");
      settle.run = ({ site, listed, spread, result }) => {
        this.decide([site.pc], (listed[0] ?? spread).pipe(outcome));
        for (const each of [promise.fails, promise.shape]) this.decide([site.pc], each);
        result.add(UNDEFINED);
      };
      return new Cell(settle);
    });
  }

  /** The promise of what `body` gives. Unless it is awaited at once, that is a task, whose failure may be caught. */
  promise(site: Site, body: (site: Site, promise: Obj) => Cell): Obj {
    const made = new Obj("promise");
    const { thrown, fails } = made;
    const task = site.isAwaited ? {} : { isCaught: true, pc: this.decide([site.pc, this.schedule]) };
    body({ ...site, ...task, thrown, fails }, made).pipe(made.loose);
    return made;
  }

  /** A number or a boolean that is computed from the cells themselves, and not from what is inside them. */
  scalar(...from: Cell[]): Cell {
    return from.reduce((into, each) => each.taint(into), new Cell(SCALAR));
  }
}
