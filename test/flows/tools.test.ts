// What the other commands make of a flow claim.
import { expect, onTestFinished, test } from "vitest";
import { CLEAN, Project, receiptsIn } from "../build/project.js";
import { createHost, explain } from "../host/support.js";

const project = Project.example("inbox");
const UNMONITORED = "where information goes is proved, and not monitored";

test("the report and the receipt say that it is not monitored, and what it leaves out", async () => {
  expect((await project.surety("check")).output).toContain(UNMONITORED);
  expect(await project.tspc()).toMatchObject(CLEAN);
  const [{ contracts, assumptions }] = receiptsIn(project.read("out/src/digest.js"));
  expect(contracts[0].says).toMatch(/\. What another run saved in a layer is not followed$/);
  expect(assumptions.filter((each) => each.includes("what another run saved in a layer"))).toHaveLength(1);
  expect(contracts.map(({ name, unmonitored }) => [name, unmonitored])).toEqual([
    ["mail.inboxChoosesNoRecipient", true],
    ["mail.sendsAtMost", undefined],
  ]);
});

test("it is suggested where it holds", async () => {
  const suggested = async (file) => (await project.surety("suggest", file)).output;
  project.write({
    "src/plain.ts": `import * as office from "./trusted/office.js";
      export const count = async () => office.send("me", \`\${(await office.unread()).length} unread\`);`,
    "src/reply.ts": `import * as office from "./trusted/office.js";
      export const reply = async () => office.send((await office.unread())[0].from, "Thank you");`,
  });
  expect(await suggested("src/plain.ts")).toContain("office.inboxChoosesNoRecipient(),");
  const unsafe = await suggested("src/reply.ts");
  expect(unsafe).toContain("office.sendsAtMost(1),");
  expect(unsafe).not.toContain("inboxChoosesNoRecipient");
});

test("the flows layer is suggested to code that does not import it, for the names that it keeps", async () => {
  project.write({
    "src/sync.ts": `import * as db from "ts-surety/layers/db";
      import * as env from "ts-surety/layers/env";
      import * as http from "ts-surety/layers/http";
      export async function status() {
        console.log(env.read("REGION"));
        await http.request("GET", "https://api.example.com/status", { headers: { key: env.read("TOKEN") } });
      }
      export async function names() {
        const rows = await db.select({ table: "staff", columns: ["name", "ssn"], limit: 9 });
        await http.request("POST", "https://hr.example.com/names", { body: rows.map(({ name }) => name).join() });
      }`,
  });
  const { output } = await project.surety("suggest", "src/sync.ts");
  expect(output).toContain('(import from "ts-surety/layers/flows")');
  expect(output.match(/(?:variablesOnlyTo|columnsStayIn|noFetchedTargets)\(.*?\)/g)).toEqual([
    'variablesOnlyTo(["TOKEN"], ["https://api.example.com"])',
    "noFetchedTargets()",
    'columnsStayIn(["ssn"])',
    "noFetchedTargets()",
  ]);
});

test("a host's rule approves a program that keeps it, and leaves one that does not to a person", async () => {
  const guarantees = ["office.inboxChoosesNoRecipient()", "office.sendsAtMost(1)"];
  const free = { "mail.send": { arguments: ["*"] } };
  const host = createHost({
    project: Project.example("inbox").dir,
    policy: { version: 2, rules: [{ name: "digest", decision: "approve", guarantees, allow: ["inbox.unread"], free }] },
    approve: async () => ({ decision: "rejected", by: "a person" }),
  });
  onTestFinished(() => host.close());
  const approvalOf = async (to) => {
    const source = `const [first] = await office.unread(); await office.send(${to}, first.text);`;
    const result = await host.run({ source, guarantees: ["office.sendsAtMost(1)"] });
    expect(result.approval, explain(result)).toBeDefined();
    return [result.approval.by, result.effects.length];
  };
  expect(await approvalOf('"me"')).toEqual(['the rule "digest"', 2]);
  expect(await approvalOf("first.from")).toEqual(["a person", 0]);
});
