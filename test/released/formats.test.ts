// What a release wrote opens whole in every later one. write.mjs says how the fixtures were made.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readPolicy } from "../../agent/approval/policy.js";
import { linkToolchain } from "../../scripts/scratch-project.mjs";
import { codes, Project, receiptsIn } from "../build/project.js";
import { approvalServer } from "../host/support.js";

const fixture = (name) => path.join(import.meta.dirname, "fixtures", name);
const KEY = fixture("surety.public.pem");

/** `files` says which fixture goes where. */
function projectOf(files) {
  const project = new Project();
  for (const [place, name] of Object.entries(files)) fs.cpSync(fixture(name), project.path(place), { recursive: true });
  if (!project.has("node_modules/ts-surety")) linkToolchain(project.dir);
  return project;
}
const application = (more) => projectOf({ ".": "app", "node_modules/fees": "fees", ...more });

test("signed receipts run, and are held to their effects, injected ones included", async () => {
  const project = application().write({
    "run.js": `import { collectFee, Payer, payRent, payThrough } from "./lib/jobs.js";
      import { close, paid, pay } from "./lib/trusted/bank.js";
      const codeOf = (call) => { try { call(); return "ran"; } catch (error) { return error.code; } };
      const outcomes = [pay, close, () => {}].map((given) =>
        [() => payThrough({ pay: given }), () => new Payer(given).run()].map(codeOf));
      payRent();
      console.log(JSON.stringify({ outcomes, paid, fee: await collectFee() }));`,
  });
  expect(receiptsIn(project.read("lib/jobs.js")).map(({ version }) => version)).toEqual([1, 1, 1, 1]);
  project.env.SURETY_PUBLIC_KEYS = fs.readFileSync(KEY, "utf8");
  const { stdout, output } = await project.node("run.js");
  expect(JSON.parse(stdout || "null"), output).toEqual({
    outcomes: [
      ["ran", "ran"],
      ["argument", "argument"],
      ["argument", "argument"],
    ],
    paid: ["landlord 300", "landlord 200", "landlord 400"],
    fee: 50,
  });
});

test("a signed attestation verifies under its policy, and is still held to both", async () => {
  const project = application({ "node_modules/ts-surety": "runtime" });
  const verify = () => project.surety("verify", "lib", "--key", KEY, "--policy", "policy.json");
  expect(await verify()).toMatchObject({
    status: 0,
    stdout: "Verified lib: 4 entries proved, within the policy. The signature holds.\n",
    output: expect.stringContaining('warning: No entry uses "bank.close"'),
  });
  project.edit("policy.json", "bank.close", "Bank.pay").edit("node_modules/fees/lib/index.js", "50", "5000");
  const { status, output } = await verify();
  expect(output).toContain('Did you mean "bank.pay"?');
  expect(output).toContain("fees/lib/index.js has changed");
  expect(status).toBe(1);
});

test("a library's summaries are proved through, and the rebuilt application meets the old policy", async () => {
  const project = application().write({
    "src/more.ts": `import { collect, Fee, Tier, till } from "fees";
      import { region } from "fees/region";
      import { guaranteed } from "ts-surety";
      import * as env from "ts-surety/layers/env";
      export const low = guaranteed([till.atMost(10)], () => collect(new Fee(Tier.Low)));
      export const where = guaranteed([env.only(["REGION"])], () => region());`,
  });
  fs.renameSync(project.path("lib"), project.path("old"));
  expect(await project.tspc()).toMatchObject({ status: 0, output: "" });
  expect(await project.surety("verify", "lib", "--policy", "policy.json")).toMatchObject({ status: 0 });
  const { stdout } = await project.surety("diff", "old", "lib");
  expect(stdout.match(/^### (Added|Removed|Not compared).*/gm)).toEqual([
    "### Added: `low` in `src/more.ts`",
    "### Added: `where` in `src/more.ts`",
  ]);

  project.edit("src/more.ts", "Tier.Low", "Tier.High").edit("src/more.ts", "REGION", "HOME");
  expect(codes(await project.tspc())).toEqual(["error 990001", "error 990001"]);
});

test("an approval log opens with every request, and a policy for programs with every rule", async () => {
  const project = projectOf({ approvals: "programs" });
  const server = await approvalServer(project);
  const { requests } = await (await server.call(server.page, "")).json();
  expect(requests.map(({ status }) => status).sort()).toEqual(["expired", "finished", "rejected"]);
  const cards = await Promise.all(
    requests.map(async ({ id }) => (await server.call(server.page, `/${id}/card`)).text()),
  );
  for (const card of cards) expect(card).toContain("door.atMost(1)");
  for (const text of ["It is rejected.", "door.ring()"]) expect(cards.join()).toContain(text);

  const policy = fixture("programs/policy.json");
  expect(readPolicy(policy)).toEqual(JSON.parse(fs.readFileSync(policy, "utf8")));
});
