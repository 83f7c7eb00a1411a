// What guarantees leave free, as a review shows it and as a rule goes by it.
import { afterAll, describe, expect, test } from "vitest";
import { parsePolicy } from "../../agent/approval/policy.js";
import { caveatsOf } from "../../agent/text.js";
import { assistant, createHost, explain } from "./support.js";

const LAB = `import { calls, contract, effect, state } from "ts-surety";
const locked = state<boolean>("lab.locked", true);
export const unlock = effect("lab.unlock", (door: string): void => {}, { sets: (door) => locked.set(door, false) });
export const lock = effect("lab.lock", (door: string): void => {}, { sets: (door) => locked.set(door, true) });
export const pay = effect("lab.pay", (amount: number): void => {});
export const tip = effect("lab.tip", (amount: number): void => {}, { requires: (amount) => amount >= 0 });
export const get = effect("lab.get", (method: "GET" | "PUT", url: string, ...more: string[]): void => {});
export const wipe = effect("lab.wipe", (table: string, rows: number): void => {});
export const copy = effect("lab.copy", (input: { from: string[]; to: string; how?: { force: boolean; as: string } }) => {});
export const act = effect("lab.act", (input: { kind: "read"; id: string } | { kind: "drop" }, tags: Record<string, number>) => {});
export const open = effect("lab.open", (path: string, mode?: number): void => {});
export const take = effect("lab.take", (value: unknown): void => {});

export const lockedOnReturn = contract("lab.lockedOnReturn", () => locked.onReturn((is) => is));
export const never = contract("lab.never", (starts: string[]) =>
  calls(unlock).every((door) => !starts.some((start) => door.startsWith(start))));
export const named = contract("lab.named", () => calls(unlock).every((door) => /^[a-z]+$/.test(door)));
export const numbered = contract("lab.numbered", () => calls(lock).every((door) => /^door-\\d$/.test(door)));
export const ownOrForced = contract("lab.ownOrForced", () =>
  calls(get).every((_method, url, flag) => flag === "force" || url === "https://corp.example/"));
export const spends = contract("lab.spends", (n: number) => calls(pay).sum((amount) => amount).atMost(n));
export const tips = contract("lab.tips", (n: number) => calls(tip).sum((amount) => amount).atMost(n));
export const net = contract("lab.net", (n: number) => calls(tip).concat(calls(pay)).sum((amount) => amount).atMost(n));
export const secure = contract("lab.secure", () => calls(get).every((_method, url) => url.startsWith("https://")));
export const fewOf = contract("lab.fewOf", (name: string) =>
  calls(wipe).where((table) => table === name).every((_table, rows) => rows >= 0 && rows <= 1));
export const onceOf = contract("lab.onceOf", (name: string) => calls(wipe).where((table) => table === name).count().atMost(1));
export const onceEach = contract("lab.onceEach", () => calls(wipe).groupBy((table) => table).count().atMost(1));
export const sources = contract("lab.sources", (n: number) => calls(copy).flatMap(({ from }) => from).count().atMost(n));
`;

const approve = (name, guarantees, more) => ({ name, decision: "approve", guarantees, ...more });
const rules = [
  approve("locked", ["lab.lockedOnReturn()"]),
  approve("drafts", ['lab.fewOf("drafts")', "contracts.atMost(lab.wipe, 1)"]),
  approve("copies", ['contracts.under(lab.copy, "to", ["out"])', "contracts.atMost(lab.copy, 1)"], {
    free: { "lab.copy": { arguments: ["from", "how"] } },
  }),
];
const project = assistant({ "trusted/lab.ts": LAB });
const host = createHost({ project: project.dir, trusted: ["ts-surety/layers/email"] });
const ruled = createHost({ project: project.dir, policy: { version: 2, rules } });
afterAll(() => Promise.all([host.close(), ruled.close()]));

const CALLS = {
  "home.setThermostat": '("study", 65)',
  "email.send": '({ to: ["a@corp.example"], subject: "", text: "" })',
  "lab.unlock": '("back")',
  "lab.lock": '("door-1")',
  "lab.open": '("a")',
  "lab.pay": "(1)",
  "lab.tip": "(1)",
  "lab.get": '("GET", "https://corp.example/")',
  "lab.wipe": '("drafts", 1)',
  "lab.copy": '({ from: ["in/a"], to: "/out/a" })',
  "lab.act": '({ kind: "read", id: "a" }, {})',
  "lab.take": '("a")',
};

// Each row is one program. By effect: its guarantees, what stays free, where # is the number of calls, and perhaps the
// arguments of its call.
test.each([
  {
    "home.setThermostat": [['home.onlyRooms(["study"])'], "tempF #"],
    "email.send": [['email.onlyDomains(["corp.example"])'], "to.length cc.length bcc.length subject text html #"],
    "lab.unlock": [['lab.never(["front", "一", "丁", "/", "http"])'], "door #"],
    "lab.pay": [["lab.spends(5)"], "amount #"],
    "lab.tip": [["lab.tips(5)"], "#"],
    "lab.get": [["lab.secure()"], "method url more #"],
    "lab.wipe": [['lab.fewOf("drafts")', 'lab.onceOf("drafts")', "lab.onceEach()"], "table rows #"],
    "lab.copy": [['contracts.under($, "to", ["/"])', 'contracts.oneOf($, "from.length", [1])'], "from.* to how #"],
    "lab.act": [['contracts.oneOf($, "id?", ["a"])'], "input.kind tags #"],
    "lab.take": [['contracts.distinct($, "0")', "contracts.atMost($, Infinity)"], "value #"],
  },
  {
    "home.setThermostat": [['home.onlyRooms(["study"])', "home.tempBetween(60, 72)", "contracts.atMost($, 3)"], ""],
    "email.send": [['email.only(["a@corp.example"])', "email.recipientsAtMost(2)"], "subject text html #"],
    "lab.pay": [['contracts.sumAtMost($, "0", 5)'], "#"],
    "lab.get": [['contracts.oneOf($, "0", ["GET"])', 'contracts.urlOn($, "1", ["corp.example"])'], "more #"],
    "lab.wipe": [['lab.fewOf("drafts")', 'lab.onceOf("drafts")', 'contracts.oneOf($, "0", ["drafts"])'], ""],
    "lab.copy": [
      ['contracts.under($, "to", ["/out"])', 'contracts.under($, "from.*", ["in"])', "lab.sources(9)"],
      "how #",
    ],
    "lab.act": [['contracts.oneOf($, "kind", ["read"])'], "input.id tags #"],
    "lab.take": [['contracts.oneOf($, "0", ["a", 1])'], "#"],
  },
  {
    "home.setThermostat": [["home.tempBetween(60, Infinity)", "contracts.atMost($, 1)"], "name tempF"],
    "lab.pay": [["lab.net(5)"], "amount #"],
    "lab.tip": [[], "amount #"],
    "lab.get": [['contracts.oneOf($, "0", ["GET", "PUT"])'], "method url more #"],
    "lab.copy": [['contracts.oneOf($, "how.force?", [false])', "lab.sources(9)"], "from.* to how.as #"],
  },
  {
    "lab.unlock": [["lab.named()"], "door #"],
    "lab.lock": [["lab.numbered()"], "#"],
    "lab.pay": [['contracts.oneOf($, "1" as never, ["extra" as never])'], "amount #", '(1, "extra")'],
    "lab.open": [['contracts.oneOf($, "*", ["a"])'], "path mode #"],
    "lab.get": [["lab.ownOrForced()"], "method url more #", '("GET", "https://other.example/", "force")'],
  },
])("what stays free: %#", async (row) => {
  const source = Object.entries(row).map(([name, [, , args = CALLS[name]]]) => `await ${name}${args};`);
  const guarantees = Object.entries(row).flatMap(([name, [own]]) => own.map((text) => text.replace("$", name)));
  const result = await host.prove({ source: source.join("\n"), guarantees });
  expect(result.verdict, explain(result)).toBe("proved");
  const found = result.review.effects.map(({ name, free }) => [name, [...free.arguments, ...(free.calls ? "#" : "")]]);
  const expected = Object.entries(row).map(([name, [, free]]) => [name, free.split(" ").filter(Boolean)]);
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
});

test("a review says what stays free, and one that did not record it claims nothing", async () => {
  const source = 'await home.setThermostat("study", 120);';
  const { review } = await host.prove({ source, guarantees: ['home.onlyRooms(["study"])'] });
  expect(caveatsOf(review)).toEqual([
    { label: "Partly constrained", text: "In home.setThermostat, nothing bounds tempF, nor the number of calls." },
  ]);
  delete review.effects[0].free;
  expect(caveatsOf(review)).toMatchObject([{ label: "Not recorded" }]);
});

describe("an approve rule", () => {
  test.each([
    [
      'lab.unlock("front"); if (Date.now() > 0) throw new Error(); lab.lock("front");',
      '"lab.unlock":{"arguments":["door"],"calls":true}',
    ],
    [
      'lab.wipe("users", 1e6);',
      '"drafts" holds, but does not list as "free": {"lab.wipe":{"arguments":["table","rows"]}}',
    ],
  ])("does not approve %s", async (source, note) => {
    expect(await ruled.run({ source })).toMatchObject({
      verdict: "proved",
      status: "not-approved",
      approval: { decision: "refused", note: expect.stringContaining(note) },
      effects: [],
    });
  });

  test("approves what it lists as free", async () => {
    const result = await ruled.run({ source: 'lab.copy({ from: ["/etc/a"], to: "out/a" });' });
    expect(result).toMatchObject({ status: "ran", approval: { by: 'the rule "copies"' } });
  });

  test("needs version 2 for that", () => {
    expect(() => parsePolicy({ version: 1, rules }, "It")).toThrow('"free" needs "version": 2');
  });
});
