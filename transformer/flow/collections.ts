// The methods of arrays, Sets, Maps and iterators that keep their elements apart. Any other is taken to mix them all.
//
// Sound because each row passes on every element that it could give, and has the source decide all that it could.
import { type Call, Cell, Obj, union } from "./cells.js";
import { SCALAR, UNDEFINED } from "./objects.js";
import type { Protocols } from "./protocols.js";

export const argument = ({ listed, spread }: Call, index: number): Cell => listed[index] ?? spread;
export const argumentsFrom = ({ listed, spread }: Call, start = 0): Cell => union(...listed.slice(start), spread);

/** One call of a method of `object`. */
class Use {
  readonly elements: Cell;
  /** Marked if the source has a hand in which elements there are. */
  readonly count: Cell;

  constructor(
    readonly world: Protocols,
    readonly object: Obj,
    readonly call: Call,
  ) {
    this.count = world.decide([object.shape, call.self]);
    this.elements = call.self.taint(world.contents(call.site, object));
  }

  /** Its arguments from `start` on, as numbers. */
  numbers(start = 0, end = Infinity): Cell {
    const { listed, spread, site } = this.call;
    return this.world.computed(site, union(...listed.slice(start, end), ...(listed.length < end ? [spread] : [])));
  }

  /** Calls the first argument for each element. If it `stops`, its answers decide how often. */
  visit(stops = false, first?: Cell): Cell {
    const { world, call, object, elements } = this;
    const answers = new Cell();
    const site = world.repeatedly(call.site, this.count, ...(stops ? [answers] : []));
    const position = object.kind === "map" ? call.self.taint(object.keys.pipe(new Cell())) : object.kind === "set" ? elements : new Cell(SCALAR);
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
    for (const target of this.object.writesTo) {
      this.world.decide([site.pc, self, ...deciders], target.shape);
      values.pipe(target.loose, { span: site.span });
      target.eachMember((_key, member) => member.pipe(target.loose));
    }
    this.world.fail(site, [self]);
    return self;
  }

  /** Whether, or where, it has the first argument. */
  finds(): Cell {
    const among = this.object.kind === "map" ? this.object.keys : this.elements;
    return this.world.scalar(argument(this.call, 0), this.numbers(1), among, this.object.shape, this.call.self);
  }

  /** The values, with the elements of each array among them in its place. */
  flattened(values: Cell, isDeep = false): Cell {
    const found = values.taint(new Cell());
    const nested = isDeep ? found : values;
    if (isDeep) values.pipe(found);
    nested.watch((each) => {
      if (each.kind !== "array") found.add(each);
      if (each instanceof Obj && (each.kind === "array" || each.kind === "unknown")) this.world.contents(this.call.site, each, found);
    });
    return found;
  }
}

type Row = (use: Use) => Cell;

const NOTHING = (): Cell => new Cell();
const sized = (use: Use): Cell => use.world.scalar(use.object.shape, use.call.self);
const adds: Row = (use) => (use.change(argumentsFrom(use.call)), sized(use));
const takes: Row = (use) => (use.change(NOTHING()), use.some());
const selects: Row = (use) => use.some(use.visit(true));
const tests: Row = (use) => use.visit(true).taint(sized(use));
const finds: Row = (use) => use.finds();
const copies: Row = (use) => use.array(use.elements);

const reduces: Row = (use) => {
  const hasInitial = use.call.listed.length > 1;
  const total = use.world.decide([use.count], (hasInitial ? argument(use.call, 1) : union(use.elements, use.call.spread)).pipe(new Cell()));
  if (!hasInitial) use.world.fail(use.call.site, [use.count]);
  return use.visit(false, total).pipe(total);
};

/** What decides the order. */
function order(use: Use): Cell {
  const { world, call, elements } = use;
  const answers = new Cell();
  const site = world.repeatedly(call.site, use.count, answers);
  const compare = world.only(argument(call, 0), (each) => each !== UNDEFINED);
  argument(call, 0).once((each) => each.kind !== "function", () => elements.pipe(answers));
  elements.once((each) => each === UNDEFINED, () => elements.taint(answers));
  world.call(site, compare, new Cell(UNDEFINED), elements, elements).pipe(answers);
  return world.computed(site, answers);
}

const spreads = (use: Use, values: Cell, isDeep = false): Cell => {
  const [all, counts] = [use.flattened(values, isDeep), new Cell()];
  (isDeep ? all : values).watch((each) => {
    if (each.kind === "array" || each.kind === "unknown") use.world.decide([isDeep ? all : values, (each as Obj).shape], counts);
  });
  return use.array(all, counts);
};

const EVERY: Record<string, Row> = {
  forEach: (use) => (use.visit(), new Cell(UNDEFINED)),
  values: (use) => use.iterator(use.elements),
};

const KEYED: Record<string, Row> = {
  ...EVERY,
  has: finds,
  delete: (use) => (use.change(NOTHING(), use.finds()), use.finds()),
  clear: (use) => (use.change(NOTHING()), new Cell(UNDEFINED)),
};

const ARRAYS: Record<string, Row> = {
  ...EVERY,
  ...{ push: adds, unshift: adds, pop: takes, shift: takes, find: selects, findLast: selects },
  ...{ some: tests, every: tests, findIndex: tests, findLastIndex: tests, includes: finds, indexOf: finds, lastIndexOf: finds },
  ...{ reduce: reduces, reduceRight: reduces, toReversed: copies },
  at: (use) => use.some(use.numbers()),
  slice: (use) => use.array(use.elements, use.numbers()),
  filter: (use) => use.array(use.elements, use.visit()),
  map: (use) => use.array(use.visit()),
  flatMap: (use) => spreads(use, use.visit()),
  flat: (use) => use.world.decide([use.numbers()], spreads(use, use.elements, true)),
  concat: (use) => spreads(use, union(use.call.self, argumentsFrom(use.call))),
  reverse: (use) => use.change(NOTHING()),
  sort: (use) => use.change(NOTHING(), order(use)),
  toSorted: (use) => use.array(use.elements, order(use)),
  splice: (use) => (use.change(argumentsFrom(use.call, 2), use.numbers(0, 2)), copies(use)),
  keys: (use) => use.iterator(new Cell(SCALAR)),
  entries: (use) => use.iterator(new Cell(use.world.made("array", [new Cell(SCALAR), use.elements]))),
};

const ROWS: Partial<Record<Obj["kind"], Record<string, Row>>> = {
  array: ARRAYS,
  set: { ...KEYED, keys: EVERY.values!, add: (use) => use.change(argument(use.call, 0), argument(use.call, 0)) },
  map: {
    ...KEYED,
    get: (use) => use.some(argument(use.call, 0), use.object.keys),
    set(use) {
      for (const target of use.object.writesTo) argument(use.call, 0).pipe(target.keys, { span: use.call.site.span });
      return use.change(argument(use.call, 1), argument(use.call, 0));
    },
    keys: (use) => use.iterator(use.call.self.taint(use.object.keys.pipe(new Cell()))),
    entries: (use) => use.iterator(use.world.iterate(use.call.site, use.call.self.taint(new Cell(use.object)))),
  },
};

/** Nothing if the method has no row. */
export function callCollection(world: Protocols, object: Obj, name: string, call: Call): Cell | undefined {
  const rows = ROWS[object.kind] ?? {};
  return Object.hasOwn(rows, name) ? rows[name]!(new Use(world, object.ready, call)) : undefined;
}
