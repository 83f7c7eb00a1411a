import { expect, test } from "vitest";
import { leastList, leastNumber } from "../../transformer/suggest/search.js";
import { CLEAN, codes, PLUGIN, Project, tsconfig } from "../build/project.js";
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
    blocks("docs/reference.md", "")[0].trim(),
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

const installed = (name, types, script) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, version: "1.0.0", type: "module", main: "index.js" }),
  [`node_modules/${name}/index.d.ts`]: types,
  [`node_modules/${name}/index.js`]: script,
});

const SERVICE = {
  "tsconfig.json": tsconfig({ plugins: [] }),
  ...installed(
    "store",
    "export class Store { constructor(url: string); rows: { find(): Promise<string[]>; add(row: string): Promise<void> } }",
    "export class Store { rows = { find: async () => [], add: async (row) => console.log('added', row) } }",
  ),
  ...installed("slug", "export default function slug(text: string): string;", "export default (text) => text;"),
  ...installed("disk", "export function save(text: string): void;", 'import "./inner.js";'),
  "node_modules/disk/inner.js": 'import fs from "node:fs";',
  "src/settings.ts": 'export const ADDRESS = "somewhere";',
  "src/db.ts": `import { Store } from "store";
import { ADDRESS } from "./settings.js";
export const db = new Store(ADDRESS);`,
  "src/job.ts": `import slug from "slug";
import { db } from "./db.js";
interface Rows { add(title: string): Promise<void> }
export class Stored implements Rows {
  async add(title: string) { if ((await db.rows.find()).length < 5) await db.rows.add(slug(title)); }
}
export const post = (rows: Rows, title: string) => rows.add(title);
export const double = (n: number) => n * 2;`,
  "src/backup.ts": 'import { save } from "disk";\nexport const backUp = () => save("all");',
  "src/main.ts": "",
};

test("a service with no guarantees gets drafts that build, run and replace nothing", async () => {
  const project = Project.bank(SERVICE);
  project.remove("src/trusted");
  const before = project.snapshot("src");
  const { status, output } = await project.surety("suggest");
  expect(status).toBe(0);
  expect(project.snapshot("src")).toEqual(before);
  expect(output).toContain("Stored.add (src/job.ts:5) reaches slug, store\npost (src/job.ts:7) reaches slug, store\n");
  expect(output).toContain("double (src/job.ts:8) reaches no package");
  expect(output).toContain("- disk: it may act, since disk/inner.js loads node:fs.");
  const plugin = JSON.parse(/^\{$[^]*?^\}$/m.exec(output)[0]);
  expect(plugin).toEqual({ ...PLUGIN, pure: ["slug"] });

  expect((await project.surety("suggest", "src/job.ts", "--write")).output).toContain("Wrote src/trusted/db.ts");
  project.write({ "src/trusted/db.ts": `${project.read("src/trusted/db.ts")}// Reviewed.\n` });
  expect((await project.surety("suggest", "--write")).output).toContain("src/trusted/db.ts exists");
  expect(project.read("src/trusted/db.ts")).toContain("// Reviewed.");

  const entry = (name, limit) =>
    `export const ${name} = guaranteed([writesAtMost(${limit})], (title: string) => post(new Stored(), title));`;
  const main = `import { guaranteed } from "ts-surety";
    import { post, Stored } from "./job.js";
    import { writesAtMost } from "./trusted/db.js";
    ${entry("once", 1)}
    await once("a");`;
  project.write({
    "tsconfig.json": tsconfig({}, plugin),
    "src/db.ts": 'export { db } from "./trusted/db.js";',
    "src/main.ts": main,
  });
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect((await project.node("out/main.js")).output).toBe("added a\n");
  project.write({ "src/main.ts": main + entry("never", 0) });
  expect(codes(await project.tspc())).toEqual(["error 990001"]);
});
