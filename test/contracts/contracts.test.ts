// The ready-made contracts, proved and monitored.
import { expect, test } from "vitest";
import { adopt, effect } from "../../runtime/index.js";
import * as contracts from "../../runtime/layers/contracts.js";
import { runUnproved } from "../../runtime/testing/index.js";
import { expectCorpusToPass } from "../corpus.js";
import { outcome } from "../layers/support.js";

const take = effect("desk.take", (..._args) => {});
const login = effect("desk.login", () => {});
const shop = adopt("shop", { refunds: { create(_refund) {} } });

/** Whether the monitor lets one run pass these values, a call each. */
async function allows(contract, ...values) {
  const ended = await outcome(() => values.forEach((value) => take(value)), contract);
  expect(["ok", "guarantee"]).toContain(ended);
  return ended === "ok";
}

const ODD = [undefined, null, NaN, true, {}, [], ""];

test("every case gets exactly its verdict", () => expectCorpusToPass("test/contracts"));

test.each([
  ["oneOf", [["a", 1]], ["a", 1], ["A", "1", ["a"], "a "]],
  ["between", [-1, 5], [-1, -0, 5], [5.01, -2, Infinity, "3", 3n, [3], new Date(3)]],
  ["sumAtMost", [5], [0, 5], [6, -1, Infinity, "3", 3n]],
  [
    "under",
    [["/srv/notes", "docs/"]],
    ["/srv/notes", "/srv/notes/a b/é.txt", "/srv/notes/.hidden"],
    [
      ...["/srv/notes-old/a", "/srv", "srv/notes/a", "/srv/notes/..", "/srv/notes/../keys", "/srv/notes/.. /keys"],
      ...["/srv/notes/..;/keys", "/srv/notes/a\\..\\..\\keys", "/srv/notes/a\0", "//srv/notes/a", "/srv/Notes/a"],
      ...["docs/a", ["/srv/notes/a"]],
    ],
  ],
  ["under", [["notes", ""]], ["notes", "notes/a"], ["/notes/a", "notes2", "../notes/a", "./notes/a", "~/notes", "a"]],
  [
    "urlOn",
    [["corp.example", "localhost:3000"]],
    ["https://corp.example", "http://corp.example/a?to=b@evil.example", "http://localhost:3000/"],
    [
      ...["https://corp.example@evil.example/", "https://corp.example:x@evil.example/", "https://a@corp.example/"],
      ...["https://corp.example.evil.example/", "https://notcorp.example/", "https://www.corp.example/"],
      ...["https://corp.example\\@evil.example/", "https://evil.example/#@corp.example", "https://corp.example:8443/"],
      ...["https://corp.example/\nHost: evil.example", "ftp://corp.example/", "a@corp.example", "http://localhost/"],
    ],
  ],
  [
    "emailOn",
    [["corp.example"]],
    ["a.b+c@corp.example"],
    [
      ...["a@notcorp.example", "a@corp.example.evil.example", "a@evil.example,b@corp.example", "a@x.corp.example"],
      ...["<a@evil.example> b@corp.example", "a%evil.example@corp.example", "a@evil.example\nb@corp.example"],
      ...["https://corp.example/,a@evil.example", ["a@corp.example"]],
    ],
  ],
])("the monitor of %s%j", async (name, args, allowed, refused) => {
  const contract = contracts[name](take, "value", ...args);
  for (const value of allowed) expect(await allows(contract, { value }), String(value)).toBe(true);
  for (const value of [...refused, ...ODD]) expect(await allows(contract, { value }), String(value)).toBe(false);
  for (const holder of ODD) expect(await allows(contract, holder)).toBe(false);
});

test.each([
  ["list.*", [{ list: [] }, { list: [1, 1] }], [{}, { list: [1, 2] }, { list: 1 }, { list: new Array(1) }]],
  ["list?.*", [{}, { list: [1] }], [{ list: [2] }, { list: null }, { list: "1" }]],
  ["list.*?", [{ list: [1, undefined] }], [{ list: [1, 2] }, {}]],
  ["*?", [1, undefined], [2]],
  ["list.*.n", [{ list: [{ n: 1 }] }], [{ list: [{ n: 1 }, {}] }, { list: [null] }]],
  ["list.length", [{ list: [7] }], [{ list: [7, 8] }, { list: "7" }]],
  ["0?", [undefined, 1], [2, null]],
  ["*", [1], [2]],
  ["constructor", [{ constructor: 1 }], [{}]],
])("the path %s", async (path, allowed, refused) => {
  const contract = contracts.oneOf(take, path, [1]);
  for (const value of allowed) expect(await allows(contract, value)).toBe(true);
  for (const value of refused) expect(await allows(contract, value)).toBe(false);
});

test("claims over several calls are monitored", async () => {
  const { atMost, distinct, oneOf, onlyAfter, sumAtMost } = contracts;
  for (const [contract, allowed, refused] of [
    [atMost(take, 2), [1, 1], [1, 1, 1]],
    [sumAtMost(take, "0", 5), [2, 3], [3, 3]],
    [distinct(take, "0"), [1, "1", true], [NaN, NaN]],
    [distinct(take, "0.*"), [[1], [2]], [[1, 1]]],
    [distinct(take, "0"), [], [{}]],
    [onlyAfter(take, login), [], [1]],
  ])
    expect([await allows(contract, ...allowed), await allows(contract, ...refused)]).toEqual([true, false]);
  expect(await outcome(() => (login(), take(1)), onlyAfter(take, login))).toBe("ok");
  expect(await outcome(() => take(0, 0, 0, 0, 1), oneOf(take, "4", [1]))).toBe("ok");
  expect(await outcome(() => take(1, 1, 1, 1, 0), oneOf(take, "4", [1]))).toBe("guarantee");
});

test.each([
  [contracts.atMost(shop.refunds.create, 0), "Calls shop.refunds.create at most 0 times per run"],
  [contracts.between(shop.refunds.create, "amount", 1, 9), "shop.refunds.create, amount is a number from 1 to 9"],
  [contracts.under(shop.refunds.create, "files?.*", ["a", "b"]), 'each of files, if given, is under "a" or "b"'],
  [contracts.oneOf(shop.refunds.create, "amount is 1, and x", [1]), ', "amount is 1, and x" is 1'],
  [contracts.oneOf(shop.refunds.create, "1.mode", ['a" or "b']), 'mode of argument 2 is "a\\" or \\"b"'],
])("a refusal says what was promised: %#", async (contract, words) => {
  const run = runUnproved(async () => shop.refunds.create({ amount: 10, files: ["c"] }), [contract]);
  await expect(run).rejects.toThrow(words);
});
