// The built-in functions, and the methods of functions, that keep apart what they are given.
//
// Sound because each row passes on all that it could give, and has the source decide all that it could.
import { type Call, Cell, Obj, type Site, union } from "./cells.js";
import { argument, argumentsFrom } from "./collections.js";
import { SCALAR, STRING, UNDEFINED } from "./objects.js";
import { PROMISE_FUNCTIONS, type Row } from "./promises.js";
import { isCode, type Protocols } from "./protocols.js";

const entriesOf = (world: Protocols, site: Site, objects: Cell, part: (keys: Cell, values: Cell) => Cell): Cell => {
  const [keys, values, count] = [objects.taint(new Cell(STRING)), objects.taint(new Cell()), world.decide([objects])];
  objects.once(
    (each) => !(each instanceof Obj) || each.kind === "unknown",
    () => world.fail(site, [objects]),
  );
  objects.watch((each) => {
    if (!(each instanceof Obj)) return world.whole(site, new Cell(each)).taint(count).taint(values).add(STRING);
    each.ready.keys.taint(keys);
    world.decide([each.shape], count);
    return world.contents(site, each, values);
  });
  return new Cell(world.holding("array", part(keys, values), count));
};

/** Calls `add` with each item of the first argument, if there is one. */
function filled(
  world: Protocols,
  call: Call,
  kind: Obj["kind"],
  add: (made: Obj, items: Cell, site: Site) => void,
): Cell {
  const made = new Obj(kind);
  const items = world.iterate(
    call.site,
    world.only(argument(call, 0), (each) => each !== UNDEFINED),
    made.shape,
  );
  add(made, items, world.repeatedly(call.site, made.shape));
  return new Cell(made);
}

const ofPairs =
  (kind: Obj["kind"]): Row =>
  (world, call) =>
    filled(world, call, kind, (made, pairs, site) => {
      // The error names what is not a pair.
      pairs.once(
        ({ kind }) => kind !== "array",
        () => world.fail(site, [pairs], pairs),
      );
      const keys = world.read(site, pairs, world.key(0));
      world.decide([(kind === "map" ? keys : world.computed(site, keys)).pipe(made.keys)], made.shape);
      world.read(site, pairs, world.key(1)).pipe(made.loose);
      made.shape.taint(made.loose);
    });

const grouped =
  (kind: Obj["kind"]): Row =>
  (world, call) =>
    filled(world, call, kind, (made, items, site) => {
      const keys = world.call(site, argument(call, 1), new Cell(UNDEFINED), items, new Cell(SCALAR));
      world.decide([(kind === "map" ? keys : world.computed(site, keys)).pipe(made.keys)], made.shape);
      made.loose.add(world.holding("array", items, made.shape));
      made.shape.taint(made.loose);
    });

/** Afterwards a write may throw. If keys can still be removed, that turns on which there are. */
const locks =
  (isFrozen: boolean): Row =>
  (world, call) => {
    const objects = argument(call, 0);
    return objects.watch((each) => {
      for (const { fails, shape } of each instanceof Obj ? each.writesTo : [])
        world.decide([call.site.pc, objects, ...(isFrozen ? [] : [shape])], fails);
    });
  };

export const FUNCTIONS: Record<string, Row> = {
  ...PROMISE_FUNCTIONS,
  Map: ofPairs("map"),
  Set: (world, call) => filled(world, call, "set", (made, items) => world.decide([items.pipe(made.loose)], made.shape)),
  "Map.groupBy": grouped("map"),
  "Object.groupBy": grouped("record"),
  "Object.fromEntries": ofPairs("record"),
  "Object.keys": (world, call) => entriesOf(world, call.site, argument(call, 0), (keys) => keys),
  "Object.values": (world, call) => entriesOf(world, call.site, argument(call, 0), (_keys, values) => values),
  "Object.entries": (world, call) =>
    entriesOf(world, call.site, argument(call, 0), (...pair) => new Cell(world.made("array", pair))),
  "Object.assign"(world, call) {
    const [targets, copy] = [argument(call, 0), new Obj("record")];
    world.copyInto(call.site, copy, argumentsFrom(call, 1));
    const site = { ...call.site, pc: world.decide([call.site.pc, copy.shape]) };
    copy.eachMember((key, member) => world.write(site, targets, world.key(key), member));
    const loose = copy.loose.pipe(new Cell());
    copy.rests.watch((rest) => rest.kind === "rest" && rest.values.pipe(loose));
    loose.once(
      () => true,
      () => world.write(site, targets, copy.keys.taint(new Cell(STRING)), loose),
    );
    return targets;
  },
  "Object.freeze": locks(true),
  "Object.seal": locks(false),
  "Object.setPrototypeOf"(world, call) {
    world.write(call.site, argument(call, 0), world.key("__proto__"), argument(call, 1));
    return argument(call, 0);
  },
  "Array.isArray": (world, call) => world.scalar(argument(call, 0)),
  "Array.from": (world, call) =>
    filled(world, call, "array", (made, items, site) => {
      // An object with a length will do too.
      const like = world.only(argument(call, 0), ({ kind }) => kind === "record");
      like.once(
        () => true,
        () => {
          world.decide([world.computed(site, world.read(site, like, world.key("length")))], made.shape);
          world.read(site, like, new Cell(SCALAR)).pipe(items);
        },
      );
      argument(call, 1).once(
        (each) => !isCode(each),
        () => items.pipe(made.loose),
      );
      world
        .call(
          site,
          world.only(argument(call, 1), (each) => each !== UNDEFINED),
          argument(call, 2),
          items,
          new Cell(SCALAR),
        )
        .pipe(made.loose);
    }),
  structuredClone(world, call) {
    // To take the copy for the original only adds flows.
    const all = world.whole(call.site, argumentsFrom(call));
    all.once(
      (each) => each.kind === "function" || each.kind === "unknown",
      () => world.fail(call.site, [all]),
    );
    return argument(call, 0);
  },
};

export const FUNCTION_METHODS: Record<string, Row> = {
  call: (world, call) =>
    world.dispatch(call.self, {
      ...call,
      isInvoked: false,
      self: argument(call, 0),
      listed: call.listed.slice(1),
      result: new Cell(),
    }),
  apply(world, { site, ...call }) {
    const [lists, count] = [argument(call, 1), new Cell()];
    const spread = world.iterate(site, lists, count).pipe(new Cell(UNDEFINED));
    // An object with a length will do too.
    const like = world.only(lists, ({ kind }) => kind === "record");
    world.read(site, like, new Cell(SCALAR)).pipe(spread);
    world.decide([world.computed(site, world.read(site, like, world.key("length")))], count);
    const counted = { ...site, pc: world.decide([site.pc, count]) };
    return world.dispatch(call.self, {
      site: counted,
      self: argument(call, 0),
      listed: [],
      spread,
      result: new Cell(),
    });
  },
  bind(world, call) {
    const bound = new Obj("function");
    bound.run = (later) => {
      const isExact = call.listed.length > 0 && call.isListed;
      const listed = [...call.listed.slice(1), ...(isExact ? later.listed : [])];
      const spread = isExact ? later.spread : union(call.spread, argumentsFrom(later));
      // How many arguments were bound can be told.
      const site = { ...later.site, pc: world.decide([later.site.pc, call.site.pc]) };
      world.dispatch(call.self, {
        ...later,
        site,
        isInvoked: false,
        isListed: isExact && later.isListed,
        self: union(argument(call, 0), later.isNew ? later.self : new Cell()),
        listed,
        spread,
      });
    };
    return new Cell(bound);
  },
};
