// The methods of arrays, Sets, Maps and iterators that keep their elements apart. Any other is taken to mix them all.
//
// Sound because each row passes on every element that it could give, and has the source decide all that it could.
import { type Call, Cell, Obj, union } from "./cells.js";
import { SCALAR, UNDEFINED } from "./objects.js";
import type { Protocols } from "./protocols.js";

export const argument = ({ listed, spread }: Pick<Call, "listed" | "spread">, index: number): Cell =>
  listed[index] ?? spread;
export const argumentsFrom = ({ listed, spread }: Call, start = 0): Cell => union(...listed.slice(start), spread);

/** One call of a method, whose receivers are all of one kind. */
class Use {
  readonly elements = new Cell();
  readonly keys = new Cell();
  /** The marks of how many elements there are. */
  readonly size = new Cell();
  /** Marked if the source has a hand in which elements there are. */
  readonly count: Cell;

  constructor(
    readonly world: Protocols,
    readonly kind: Obj["kind"],
    readonly call: Call,
  ) {
    for (const part of [this.elements, this.keys, this.size]) call.self.taint(part);
    this.count = world.decide([this.size]);
    call.self.eachObject((object) => {
      world.contents(call.site, object, this.elements);
      object.keys.pipe(this.keys);
      object.shape.taint(this.size);
    });
  }

  /** Calls `write` for each object that a write to it may reach. */
  eachTarget(write: (target: Obj) => unknown): void {
    this.call.self.eachObject(({ writesTo }) => writesTo.forEach(write));
  }

  /** Its arguments from `start` on, as numbers. */
  numbers(start = 0, end = Infinity): Cell {
    const { listed, spread, site } = this.call;
    return this.world.computed(site, union(...listed.slice(start, end), ...(listed.length < end ? [spread] : [])));
  }

  /** Calls the first argument for each element. If it `stops`, its answers decide how often. */
  visit(stops = false, first?: Cell): Cell {
    const { world, call, kind, elements } = this;
    const answers = new Cell();
    const site = world.repeatedly(call.site, this.count, ...(stops ? [answers] : []));
    const position = kind === "map" ? this.keys : kind === "set" ? elements : new Cell(SCALAR);
    const given = [...(first ? [first] : []), elements, position, call.self];
    return world.call(site, argument(call, 0), first ? new Cell(UNDEFINED) : argument(call, 1), ...given).pipe(answers);
  }

  some(...deciders: Cell[]): Cell {
    return this.world.decide(deciders, this.elements.pipe(new Cell(UNDEFINED)));
  }

  array(elements: Cell, ...counts: Cell[]): Cell {
    return new Cell(this.world.holding("array", elements, this.count, ...counts));
  }

  iterator(items: Cell): Cell {
    return new Cell(this.world.holding("iterator", items, this.count));
  }

  /** Puts `values` in it. Afterwards any element may be anywhere. */
  change(values: Cell, ...deciders: Cell[]): Cell {
    const { site, self } = this.call;
    this.eachTarget((target) => {
      this.world.decide([site.pc, self, target.fails, ...deciders], target.shape);
      values.pipe(target.loose, { span: site.span });
      target.eachMember((_key, member) => member.pipe(target.loose));
      this.world.fail(site, [self, target.fails]);
    });
    return self;
  }

  /** Takes some elements out. */
  shrink(...deciders: Cell[]): void {
    this.change(new Cell(), ...deciders);
    // A place that it was made with may be empty now.
    this.eachTarget(({ declares, loose }) => declares.size > 0 && loose.add(UNDEFINED));
  }

  /** Whether, or where, it has the first argument. */
  finds(): Cell {
    const among = this.kind === "map" ? this.keys : this.elements;
    return this.world.scalar(argument(this.call, 0), this.numbers(1), among, this.size);
  }

  /** The values, with the elements of each array among them in its place. */
  flattened(values: Cell, isDeep = false): Cell {
    const found = values.taint(new Cell());
    const nested = isDeep ? found : values;
    if (isDeep) values.pipe(found);
    nested.watch((each) => {
      if (each.kind !== "array") found.add(each);
      if (each instanceof Obj && (each.kind === "array" || each.kind === "unknown"))
        this.world.contents(this.call.site, each, found);
    });
    return found;
  }
}

type Row = (use: Use) => Cell;

const sized = (use: Use): Cell => use.world.scalar(use.size);
const adds: Row = (use) => {
  use.change(argumentsFrom(use.call));
  return sized(use);
};
const takes: Row = (use) => {
  use.shrink();
  return use.some();
};
const selects: Row = (use) => use.some(use.visit(true));
const tests: Row = (use) => use.visit(true).taint(sized(use));
const finds: Row = (use) => use.finds();
const copies: Row = (use) => use.array(use.elements);

const reduces: Row = (use) => {
  const hasInitial = use.call.listed.length > 1;
  const total = use.world.decide(
    [use.count],
    (hasInitial ? argument(use.call, 1) : union(use.elements, use.call.spread)).pipe(new Cell()),
  );
  if (!hasInitial) use.world.fail(use.call.site, [use.count]);
  return use.visit(false, total).pipe(total);
};

/** What decides the order. */
function order(use: Use): Cell {
  const { world, call, elements } = use;
  const answers = new Cell();
  const site = world.repeatedly(call.site, use.count, answers);
  const compare = world.only(argument(call, 0), (each) => each !== UNDEFINED);
  argument(call, 0).once(
    (each) => each.kind !== "function",
    () => elements.pipe(answers),
  );
  elements.once(
    (each) => each === UNDEFINED,
    () => elements.taint(answers),
  );
  world.call(site, compare, new Cell(UNDEFINED), elements, elements).pipe(answers);
  return world.computed(site, answers);
}

const spreads = (use: Use, values: Cell, isDeep = false): Cell => {
  const [all, counts] = [use.flattened(values, isDeep), new Cell()];
  (isDeep ? all : values).watch((each) => {
    if (each.kind === "array" || each.kind === "unknown")
      use.world.decide([isDeep ? all : values, (each as Obj).shape], counts);
  });
  return use.array(all, counts);
};

const EVERY: Record<string, Row> = {
  forEach(use) {
    use.visit();
    return new Cell(UNDEFINED);
  },
  values: (use) => use.iterator(use.elements),
};

const KEYED: Record<string, Row> = {
  ...EVERY,
  has: finds,
  delete(use) {
    const isThere = use.finds();
    use.shrink(isThere);
    return isThere;
  },
  clear(use) {
    use.shrink();
    return new Cell(UNDEFINED);
  },
};

const ARRAYS: Record<string, Row> = {
  ...EVERY,
  ...{ push: adds, unshift: adds, pop: takes, shift: takes, find: selects, findLast: selects },
  ...{
    some: tests,
    every: tests,
    findIndex: tests,
    findLastIndex: tests,
    includes: finds,
    indexOf: finds,
    lastIndexOf: finds,
  },
  ...{ reduce: reduces, reduceRight: reduces, toReversed: copies },
  at: (use) => use.some(use.numbers()),
  slice: (use) => use.array(use.elements, use.numbers()),
  filter: (use) => use.array(use.elements, use.visit()),
  map: (use) => use.array(use.visit()),
  flatMap: (use) => spreads(use, use.visit()),
  flat: (use) => use.world.decide([use.numbers()], spreads(use, use.elements, true)),
  concat: (use) => spreads(use, union(use.call.self, argumentsFrom(use.call))),
  reverse: (use) => use.change(new Cell()),
  sort: (use) => use.change(new Cell(), order(use)),
  toSorted: (use) => use.array(use.elements, order(use)),
  splice(use) {
    use.shrink(use.numbers(0, 2));
    use.change(argumentsFrom(use.call, 2));
    return copies(use);
  },
  keys: (use) => use.iterator(new Cell(SCALAR)),
  entries: (use) => use.iterator(new Cell(use.world.made("array", [new Cell(SCALAR), use.elements]))),
};

const ROWS: Partial<Record<Obj["kind"], Record<string, Row>>> = {
  array: ARRAYS,
  set: { ...KEYED, keys: EVERY.values!, add: (use) => use.change(argument(use.call, 0), argument(use.call, 0)) },
  map: {
    ...KEYED,
    get: (use) => use.some(argument(use.call, 0), use.keys),
    set(use) {
      use.eachTarget(({ keys }) => argument(use.call, 0).pipe(keys, { span: use.call.site.span }));
      return use.change(argument(use.call, 1), argument(use.call, 0));
    },
    keys: (use) => use.iterator(use.keys),
    entries: (use) => use.iterator(use.world.iterate(use.call.site, use.call.self)),
  },
};

/** Nothing if the method has no row. */
export function callCollection(world: Protocols, kind: Obj["kind"], name: string, call: Call): Cell | undefined {
  const rows = ROWS[kind] ?? {};
  return Object.hasOwn(rows, name) ? rows[name]!(new Use(world, kind, call)) : undefined;
}
