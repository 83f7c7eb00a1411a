// What an MCP client hears of a run that is slow, large or cut short.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { endingOf, pageOf } from "../../agent/mcp/replies.js";
import { approvalServer, assistant, CLI, house } from "./support.js";

const project = assistant();
const client = new Client({ name: "test", version: "1" });
const call = (name, args = {}, options?) => client.callTool({ name, arguments: args }, undefined, options);
const until = (check) => vi.waitUntil(check, 120_000);
const sizeOf = (reply) => Buffer.byteLength(JSON.stringify(reply));
const stuck = (word) => `await home.announce("${word}"); await new Promise((done) => setTimeout(done, 600_000));`;
let server, transport;

beforeAll(async () => {
  server = await approvalServer(project);
  const args = [CLI, "mcp", "--approver", server.submit, "--wait", "1", "--timeout", "600"];
  transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd: project.dir,
    env: project.env,
    stderr: "pipe",
  });
  await client.connect(transport);
});
afterAll(() => client.close());

async function poll(handle, ...unfinished) {
  for (;;) {
    const reply = await call("result", { handle });
    if (!unfinished.includes(reply.structuredContent.status)) return reply;
  }
}
const pending = () => until(async () => (await server.requests()).find(({ status }) => status === "pending")?.id);

async function approved(source) {
  const [running, id] = [call("run", { source }), await pending()];
  const { handle } = (await running).structuredContent;
  await server.decide(id, "approved");
  return { id, handle };
}
const made = (word) => until(() => project.read("house.json").includes(word));

test("a slow approval is waited for by a handle, and the run is made once", async () => {
  const first = await call("run", { source: 'await home.announce("once"); return 7;' });
  const { handle } = first.structuredContent;
  expect(first.isError).toBeFalsy();
  expect(first.content[0].text).toContain(`call result with {"handle":"${handle}"}`);
  expect((await poll(handle, "proving")).structuredContent).toEqual({ version: 1, status: "waiting", handle });
  await expect(call("result", { handle }, { timeout: 1 })).rejects.toThrow("timed out");

  await server.decide(await pending(), "approved");
  const reply = await poll(handle, "waiting", "running");
  expect(reply.structuredContent).toMatchObject({ status: "ran", result: 7, effects: [{ args: ["once"] }] });
  expect(await call("result", { handle })).toEqual(reply);
  expect(house(project).messages).toEqual(["once"]);
  expect(await call("result", { handle: "other" })).toMatchObject({ isError: true });
});

test("cancel withdraws a request, or stops a run and gives its effects", async () => {
  const [running, id] = [call("run", { source: stuck("never") }), await pending()];
  const withdrawn = await call("cancel", { handle: (await running).structuredContent.handle });
  expect(withdrawn.structuredContent).toMatchObject({ error: { code: "cancelled" }, effects: [] });
  await until(async () => (await server.card(id)).includes("Withdrawn"));

  const { handle } = await approved(stuck("stopped"));
  await made("stopped");
  await call("cancel", { handle });
  const { structuredContent } = await poll(handle, "running");
  expect(structuredContent).toMatchObject({ error: { code: "cancelled" }, effects: [{ args: ["stopped"] }] });
});

test("a run that was not asked after is told of in the next reply, which is abridged if it is large", async () => {
  const source = 'await home.announce("paid"); for (;;) console.log("-\\n".repeat(10_000));';
  const { handle } = await approved(source);
  const line = `${handle}: Status: failed (output). 1 effect made: 1 of home.announce.`;
  await until(async () => (await call("result")).content[0].text.includes(line));
  expect((await call("describe")).content.at(-1).text).toContain(line);

  const reply = await call("result", { handle });
  expect(sizeOf(reply)).toBeLessThan(2 ** 16);
  expect(reply.content[0].text).toContain('Effects:\n  home.announce("paid")');
  expect(reply.structuredContent).toMatchObject({
    abridged: true,
    made: { "home.announce": 1 },
    effects: [{ args: ["paid"] }],
  });
  const [text, more] = (await call("result", { handle, from: 0 })).content;
  expect(text.text).toMatch(/^Approved.\n\| -\n\| -/);
  expect(more.text).toContain(`"from":${text.text.length}}`);
});

test("a server that is told to stop logs how its runs ended, and prints what the client has not heard", async () => {
  const { id, handle } = await approved(stuck("last"));
  await made("last");
  const printed = transport.stderr.toArray();
  process.kill(transport.pid, "SIGTERM");
  expect((await printed).join("")).toContain(`${handle}: Status: failed (cancelled). 1 effect made`);
  expect(await server.card(id)).toMatch(/Its caller stopped the run[^]*home.announce\(&quot;last/);
});

const BYTES = 12_000;
const long = "\u0001😀".repeat(20_000);
const sent = (outcome, ...args) => ({ effect: "mail.send", args, outcome });
const RAN = {
  version: 1,
  verdict: "proved",
  problems: [],
  status: "ran",
  result: 1,
  effects: [sent("threw")],
  output: [],
};

test.each([
  ["a result", { result: [long] }, 1],
  ["an argument", { effects: [sent("returned", long)] }, 1],
  ["a list of calls", { effects: [sent("refused"), ...Array(5000).fill(sent("returned", 1))] }, 5000],
  ["an error", { status: "failed", error: { code: "threw", message: long } }, 1],
  ["a note", { approval: { decision: "approved", note: long } }, 1],
])("with %s that is too long, a reply fits and counts the effects", (_name, more, count) => {
  const { reply, text } = endingOf({ ...RAN, ...more }, "h", BYTES);
  expect(sizeOf(reply)).toBeLessThanOrEqual(BYTES);
  expect(reply.structuredContent.made).toEqual({ "mail.send": count });
  expect(reply.content[0].text).toContain(`made: ${count} of mail.send.`);

  let read = "";
  while (read.length < text.length) {
    const page = pageOf(text, read.length, "h", BYTES);
    expect(sizeOf(page)).toBeLessThanOrEqual(BYTES);
    expect(page.content[0].text.isWellFormed()).toBe(true);
    read += page.content[0].text;
  }
  expect(read).toBe(text);
});

test("a long counterexample is abridged to its first lines", () => {
  const problem = {
    message: "It breaks.",
    details: ["first", long],
    file: "p.ts",
    line: 1,
    column: 1,
    counterexample: { long },
  };
  const { reply } = endingOf({ verdict: "refuted", problems: [problem] }, "h", BYTES);
  expect(sizeOf(reply)).toBeLessThanOrEqual(BYTES);
  expect(reply).toMatchObject({ isError: true, structuredContent: { problems: [{ details: ["first"] }] } });
});
