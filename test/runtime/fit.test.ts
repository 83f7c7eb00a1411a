// The cost of a check, counted in the parts that it looks at.
import { expect, test } from "vitest";
import { link } from "../../runtime/arguments.js";
import { DoorCheck } from "../../runtime/door.js";
import { Fit, misfit } from "../../runtime/fit.js";
import { T } from "./support.js";

const read = (fields) => ({ ...T.object(fields), read: {} });
const back = { kind: "back", id: 0 };
const recursive = (body) => link({ kind: "recursive", id: 0, body });

test("a shared part is looked at once", () => {
  const tree = recursive(read({ "left?": back, "right?": back }));
  const shared = Array.from({ length: 100 }).reduce((child) => ({ left: child, right: child }), {});
  const fit = new Fit({});
  expect(fit.check(tree, shared, "tree")).toBeUndefined();
  expect(fit.work).toBe(200);
});

test("members of a union that look alike are each tried once", () => {
  const either = recursive(T.union(read({ next: back, a: T.number }), read({ next: back, b: T.number })));
  const chain = Array.from({ length: 50 }).reduce((next) => ({ next, a: 1, b: 1 }), {});
  const fit = new Fit({});
  expect(fit.check(either, chain, "chain")).toMatch(/^chain.* has type undefined, but must be object$/);
  expect(fit.work).toBeLessThan(250);
});

test("what fitted only by way of a member that failed is looked at again", () => {
  const strict = read({ inner: T.unknown, late: read({ n: T.number }) });
  const inner = read({ outer: strict });
  strict.properties[0].type = inner;
  const value = { inner: {}, late: { n: "1" } };
  value.inner.outer = value;
  expect(misfit(T.union(strict, read({ inner })), value, "value")).toMatch(/late.n has type string/);
});

test("large data in a variable is gone through once, and small data at every run", () => {
  const door = new DoorCheck({ members: [], data: { names: ["price"], items: true } });
  const faults = [3, 1000].map((length) => {
    const cache = new Map(Array.from({ length }, (_, id) => [id, { price: id }]));
    const before = door.faultAt([{ kind: "data" }], cache, "cache");
    cache.set(0, new Proxy({}, {}));
    return [before, door.faultAt([{ kind: "data" }], cache, "cache")];
  });
  expect(faults).toEqual([
    [undefined, "cache[0] is a proxy, which the proof took for data"],
    [undefined, undefined],
  ]);
});
