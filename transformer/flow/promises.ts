// Promises and timers.
//
// Sound because a callback is a task, and which promise settles first is taken to be decided by the schedule.
import { type Call, Cell, Obj, type Site, union } from "./cells.js";
import { argument, argumentsFrom } from "./collections.js";
import { STRING, UNDEFINED } from "./objects.js";
import { isCode, type Protocols } from "./protocols.js";

export type Row = (world: Protocols, call: Call) => Cell;

/** Awaits the values, and keeps how that may fail. */
function outcome(world: Protocols, site: Site, values: Cell): { value: Cell; thrown: Cell; fails: Cell } {
  const [thrown, fails] = [new Cell(), new Cell()];
  return { value: world.awaited({ ...site, thrown, fails }, values), thrown, fails };
}

const later = (world: Protocols, { site }: Call, body: (site: Site, promise: Obj) => Cell): Cell =>
  new Cell(world.promise({ ...site, isAwaited: false }, body));

/** A promise that waits for others settles sooner if one of them fails, or if `count` is none. */
function settlesBy(world: Protocols, site: Site, promise: Obj, count = new Cell()): void {
  world.decide([count, ...(site.isCaught ? [site.fails] : [])], promise.shape);
}

/** What is not a function hands the outcome on. */
function chain(world: Protocols, call: Call, onValue: Cell, onError: Cell): Cell {
  return later(world, call, (site) => {
    const { value, thrown, fails } = outcome(world, site, call.self);
    const branch = { ...site, pc: world.decide([site.pc, fails, onValue, onError]) };
    const handle = (handler: Cell, given: Cell): Cell =>
      world.call(
        branch,
        world.only(handler, ({ kind }) => kind !== "literal"),
        new Cell(UNDEFINED),
        given,
      );
    const result = world.decide([branch.pc], union(handle(onValue, value), handle(onError, thrown)));
    onValue.once(
      (each) => !isCode(each),
      () => value.pipe(result),
    );
    onError.once(
      (each) => !isCode(each),
      () => {
        thrown.pipe(site.thrown);
        branch.pc.taint(site.fails);
      },
    );
    return result;
  });
}

export const PROMISE_METHODS: Record<string, Row> = {
  then: (world, call) => chain(world, call, argument(call, 0), argument(call, 1)),
  catch: (world, call) => chain(world, call, new Cell(UNDEFINED), argument(call, 0)),
  finally: (world, call) =>
    later(world, call, (site, promise) => {
      settlesBy(world, site, promise);
      world.awaited(site, world.call(site, argument(call, 0), new Cell(UNDEFINED)));
      return world.awaited(site, call.self);
    }),
};

/** An array of what `settle` makes of each, in its place. */
const inPlace =
  (settle: (world: Protocols, site: Site, values: Cell) => Cell): Row =>
  (world, call) =>
    new Cell(
      world.promise(call.site, (site, promise) => {
        const [results, given] = [new Obj("array"), argument(call, 0)];
        settlesBy(world, site, promise, results.shape);
        // Which rejection comes first is a matter of time.
        world.decide([world.schedule], site.thrown);
        world.decide([given], results.shape);
        given.watch((source) => {
          const own = given.taint(new Cell(source));
          if (source.kind !== "array")
            return settle(world, site, world.iterate(site, own, results.shape)).pipe(results.loose);
          const { shape, loose } = (source as Obj).ready;
          const settled = (cell: Cell): Cell =>
            settle(world, site, world.decide([shape], own.taint(cell.pipe(new Cell()))));
          shape.taint(results.shape);
          (source as Obj).eachMember((key, member) => settled(member).pipe(results.member(key)));
          return settled(loose).pipe(results.loose);
        });
        return new Cell(results);
      }),
    );

const first: Row = (world, call) =>
  later(world, call, (site, promise) => {
    const count = new Cell();
    settlesBy(world, site, promise, count);
    const value = world.awaited(site, world.iterate(site, argument(call, 0), count));
    for (const each of [value, site.thrown, site.fails]) world.decide([site.pc, site.fails, count], each);
    return value;
  });

const timer =
  (start: number): Row =>
  (world, call) => {
    const delay = start > 1 ? world.computed(call.site, argument(call, 1)) : new Cell();
    world.decide([call.site.pc, delay], world.schedule, {
      span: call.site.span,
      says: "it may decide when this timer fires",
    });
    later(world, call, (site) =>
      world.dispatch(world.mayNotBeCode(call.site, argument(call, 0)), {
        site: world.repeatedly(site),
        self: new Cell(UNDEFINED),
        listed: [],
        spread: argumentsFrom(call, start),
        result: new Cell(),
      }),
    );
    return new Cell(world.unknown());
  };

const cancels: Row = (world, call) => {
  world.decide([call.site.pc, argument(call, 0)], world.schedule);
  return new Cell(UNDEFINED);
};

export const PROMISE_FUNCTIONS: Record<string, Row> = {
  Promise: (world, call) =>
    later(world, call, (site, promise) => {
      world.call(site, argument(call, 0), new Cell(UNDEFINED), ...world.resolvers(promise));
      return new Cell();
    }),
  "Promise.resolve": (world, call) => later(world, call, () => argument(call, 0)),
  "Promise.reject": (world, call) =>
    later(world, call, (site) => {
      argument(call, 0).pipe(site.thrown);
      world.decide([site.pc], site.fails);
      return new Cell();
    }),
  "Promise.all": inPlace((world, site, values) => world.awaited(site, values)),
  "Promise.allSettled": inPlace((world, site, values) => {
    const { value, thrown, fails } = outcome(world, site, values);
    const either = (cell: Cell): Cell => world.decide([fails], cell.pipe(new Cell()));
    const record = world.made("record", {
      status: either(new Cell(STRING)),
      value: either(union(value, new Cell(UNDEFINED))),
      reason: either(union(thrown, new Cell(UNDEFINED))),
    });
    fails.taint(record.shape);
    return new Cell(record);
  }),
  "Promise.race": first,
  "Promise.any": (world, call) => {
    const made = first(world, call);
    // Its error holds all of theirs.
    made.watch((promise) => promise instanceof Obj && world.whole(call.site, promise.thrown).taint(promise.thrown));
    return made;
  },
  setTimeout: timer(2),
  setInterval: timer(2),
  setImmediate: timer(1),
  queueMicrotask: timer(1),
  clearTimeout: cancels,
  clearInterval: cancels,
  clearImmediate: cancels,
  "node:timers/promises.setTimeout": (world, call) =>
    later(world, call, (site, promise) => {
      const delay = world.computed(site, union(argument(call, 0), argument(call, 2)));
      world.decide([delay], promise.shape);
      world.fail(site, [delay], delay);
      return argument(call, 1);
    }),
};
