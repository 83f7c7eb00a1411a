import { expect, test } from "vitest";
import { leastList, leastNumber } from "../../transformer/suggest/search.js";
import { Project } from "../build/project.js";
import { blocks } from "../examples/pages.js";

const CHORES = `import * as env from "ts-surety/layers/env";
import { maxSpend as budget, pay } from "./trusted/bank.js";

export function tips(big: boolean): void {
  pay(big ? 120 : 5);
  pay(15);
}
export const unbounded = (amount: number): void => pay(amount);
export function settings(live: boolean): string {
  return env.read(live ? "LIVE_URL" : "TEST_URL");
}
export function leaks(): void {
  outside();
}
declare function outside(): void;
`;

test("what is suggested is the tightest that holds, and proves when pasted", async () => {
  const project = Project.bank({ "src/chores.ts": CHORES });
  const { status, output } = await project.surety("suggest", "src/chores.ts");
  expect(output.split("\n\n")).toEqual([
    blocks("docs/tools.md", "")[0].trim(),
    "// unbounded (src/chores.ts:8) reaches bank.pay\n// No contract of its layers is proved of it.",
    `// settings (src/chores.ts:9) reaches env.read
guaranteed([
  env.only(["LIVE_URL", "TEST_URL"]), // Reads no variable but LIVE_URL, TEST_URL
  env.onlyPrefixes(["LIVE_URL", "TEST_URL"]), // Reads only variables that start with LIVE_URL, TEST_URL
], settings)`,
    expect.stringMatching(/^\/\/ leaks .*\n\/\/ Fix first: leaks is unsupported: .*`outside`/),
  ]);
  expect(status).toBe(0);

  project.write({ "src/chores.ts": `${CHORES}import { guaranteed } from "ts-surety";\n${output}` });
  expect((await project.surety("check")).output).toContain("3 entries: 3 proved.\n");
  expect((await project.surety("suggest", "src/job.ts")).output).toContain("bank.maxSpend(400), //");
});

test.each([0, 1, 2, 9, 10, 11, 135, 500, 999, 1001, 123456, 1e9])("the search finds %i", (least) => {
  expect(leastNumber((limit) => limit >= least)).toBe(least);
});

test("there is no least limit of an unbounded total, and no least list of names to avoid", () => {
  expect(leastNumber(() => false)).toBeUndefined();
  expect(leastList(["a"], (list) => !list.includes("b"))).toBeUndefined();
  expect(leastList(["a", "b", "c"], (list) => list.includes("b"))).toEqual(["b"]);
});
