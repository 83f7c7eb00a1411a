// Programs far larger than any real job: each gets a verdict, and past a limit the verdict names it.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { check, scaffold } from "./conformance/run.mjs";

const times = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

const SOURCE = `import { guaranteed } from "ts-surety";
import * as lists from "./trusted/lists.js";
import * as email from "./trusted/email.js";

export const long = guaranteed([email.atMost(1000)], async () => {
  
  ${times(1000, (i) => `${times(9, (j) => `void (${i} + ${j});`)} await email.sendEmail("a${i}", "x");`)}
});

export const nested = guaranteed([email.none()], (n: number) => n${" + 1".repeat(2000)});

export const backtracking = guaranteed([email.none()], async () => {
  const text = "${"a".repeat(60)}!";
  if (/^(a+)+$/.test(text)) await email.sendEmail(text.replace(/(a+)+$/, ""), "x");
  return text.replace(/(a+)+$/, "");
});

export const repeating = guaranteed([lists.once()], async (people: string[]) => {
  if (people.length >= 5000) for (const _ of [1, 2, 3]) await lists.send(people);
});

export const anyLength = guaranteed([lists.once()], async (people: string[]) => {
  for (const _ of [1, 2, 3]) await lists.send(people);
});

const helper0 = (): void => {};
${times(40, (i) => `const helper${i + 1} = (): void => { helper${i}(); helper${i}(); };`)}
export const doubling = guaranteed([email.none()], () => helper40());
`;

const LISTS = `import { calls, contract, effect } from "ts-surety";
export const send = effect("lists.send", async (_to: string[]): Promise<void> => {});
export const once = contract("lists.once", () => calls(send).flatMap((to) => to).distinct((to) => to));
`;

const dir = fs.mkdtempSync(path.join(os.tmpdir(), "limits-"));
let entries;

beforeAll(() => {
  fs.cpSync("test/conformance/trusted", path.join(dir, "trusted"), { recursive: true });
  fs.writeFileSync(path.join(dir, "trusted/lists.ts"), LISTS);
  fs.writeFileSync(path.join(dir, "large.ts"), SOURCE);
  scaffold(dir, ["large.ts", "trusted"]);
  entries = Object.fromEntries(check(dir).entries.map((entry) => [entry.name, entry]));
});
afterAll(() => fs.rmSync(dir, { recursive: true }));

test("an entry of 10,000 statements is proved", () => {
  expect(entries.long).toMatchObject({ problems: [], verdict: "proved" });
});

test("2,000 nested expressions are refused, with the limit", () => {
  expect(entries.nested.verdict).toBe("unsupported");
  expect(entries.nested.problems[0].message).toMatch(/more than 400/);
});

test("helpers that double their calls 40 levels deep are unknown, with the limit", () => {
  expect(entries.doubling.verdict).toBe("unknown");
  expect(entries.doubling.problems[0].message).toMatch(/more than \d+ (steps|terms)/);
});

test("a pattern that backtracks exponentially on a constant is still decided", () => {
  expect(entries.backtracking.verdict).toBe("proved");
});

test("a repeat among 15,000 values is replayed", () => {
  expect(entries.repeating.obligations).toMatchObject([{ verdict: "refuted", counterexample: { note: "a repeat" } }]);
});

test("a counterexample's list is short when a short one will do", () => {
  expect(entries.anyLength.obligations[0].counterexample.inputs.people.length).toBeLessThanOrEqual(10);
});
