// A built project, with its ledger in a folder.
import { once } from "node:events";
import fs from "node:fs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { Project, ROOT, tsconfig } from "../build/project.js";
import { createHost, yes } from "../host/support.js";

const project = Project.bank({
  "tsconfig.json": tsconfig({ types: ["node"] }),
  // Its body gives a promise without being an async function, which only the receipt can say.
  "src/trusted/shop.ts": `import { appendFile } from "node:fs/promises";
    import { acrossRuns, calls, contract, effect } from "ts-surety";
    export const refund = effect("shop.refund", (order: string, cents: number) => appendFile("paid.txt", \`\${order} \${cents}\\n\`));
    export const perOrderEver = contract("shop.perOrderEver", (limit: number) =>
      acrossRuns("refunds", calls(refund).groupBy((order) => order).sum((_order, cents) => cents).atMost(limit)));`,
  "src/refund.ts": `import { guaranteed } from "ts-surety";
    import * as shop from "./trusted/shop.js";
    export const refund = guaranteed([shop.perOrderEver(7000)], async (order: string, cents: number) => {
      await shop.refund(order, cents);
    });`,
  // The CommonJS ledger serves the ES module's runtime.
  "use.mjs": `import { createRequire } from "node:module";
    import { refund } from "./out/refund.js";
    const ledger = createRequire(import.meta.url)("ts-surety/ledger");
    const [timeoutMs, ...orders] = process.argv.slice(2);
    ledger.configure({ dataDir: "ledger", timeoutMs: Number(timeoutMs) });
    const outcomes = await Promise.allSettled(orders.map((order) => refund(order, 4000)));
    console.log(outcomes.map(({ reason }) => reason?.cause?.message ?? reason?.code ?? "paid").sort().join(" "));
    if (process.env.STAY) setInterval(() => {}, 1000);
    else await ledger.close();`,
});
beforeAll(async () => expect(await project.tspc()).toMatchObject({ status: 0, output: "" }));

test("a limit holds for concurrent runs and after a kill, and the folder serves one process", async () => {
  project.env.STAY = "1";
  const first = project.start(process.execPath, ["use.mjs", "300000", "a", "a", "a"]);
  delete project.env.STAY;
  onTestFinished(() => void first.kill());
  expect(String(await once(first.stdout, "data"))).toBe("paid quota quota\n");
  expect((await project.node("use.mjs", "200", "b")).output).toContain("Another process has had the database");
  first.kill("SIGKILL");

  expect((await project.node("use.mjs", "300000", "a", "b")).output).toBe("paid quota\n");
  expect(project.read("paid.txt")).toBe("a 4000\nb 4000\n");
  const { stdout } = await project.surety("ledger", "show", "refunds", "--data-dir", "ledger");
  expect(stdout).toContain('grouped sum  "a"  ever     4000');
});

test("PGlite is found beside the program, where ts-surety is hoisted above it", async () => {
  const workspace = new Project().write({
    "app/main.mjs": `import { acrossRuns, calls, contract, effect } from "ts-surety";
      import { close, configure } from "ts-surety/ledger";
      import { runUnproved } from "ts-surety/testing";
      const pay = effect("pay", async () => "paid");
      const limit = contract("once", () => acrossRuns("pays", calls(pay).count().atMost(1)));
      configure({ inMemory: true, timeoutMs: 300_000 });
      console.log(await runUnproved(pay, [limit()]).catch(String).finally(close));`,
  });
  for (const part of ["package.json", "dist/runtime"])
    fs.cpSync(`${ROOT}/${part}`, workspace.path(`node_modules/ts-surety/${part}`), { recursive: true });
  expect((await workspace.node("app/main.mjs")).output).toContain("npm install @electric-sql/pglite");
  link(`${ROOT}/node_modules/@electric-sql`, workspace.path("app/node_modules/@electric-sql"));
  expect((await workspace.node("app/main.mjs")).output).toBe("paid\n");
});

test("the agent host records a call that the ledger stops as refused", async () => {
  const host = createHost({ project: project.dir, approve: yes });
  onTestFinished(() => host.close());
  const source = 'try { await shop.refund("c", 1); } catch { return "caught"; }';
  expect(await host.run({ source, guarantees: ["shop.perOrderEver(7000)"] })).toMatchObject({
    status: "ran",
    result: "caught",
    effects: [{ effect: "shop.refund", outcome: "refused" }],
  });
});
