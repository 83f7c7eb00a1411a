import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { approvalServer, assistant, createHost, house, remoteApprover, UNTOUCHED } from "./support.js";

const project = assistant();
const host = createHost({ project: project.dir });
const PROGRAM = { source: 'await home.announce("hi");', guarantees: ["home.announcesAtMost(1)"] };
let server;

const run = (options, program = PROGRAM) => host.run(program, { approve: remoteApprover(server.submit, options) });
const submit = async () => (await run({ wait: false })).approval.id;
async function approved() {
  const id = await submit();
  expect((await server.decide(id, "approved")).status).toBe(200);
  return id;
}
function expectRefused(result, approval) {
  expect(result).toMatchObject({ status: "not-approved", approval, effects: [] });
  expect(house(project)).toEqual(UNTOUCHED);
}
const reset = () => void project.write({ "house.json": JSON.stringify(UNTOUCHED) });

beforeAll(async () => void (server = await approvalServer(project)));
beforeEach(reset);
afterAll(() => host.close());

test("a replayed approval is refused", async () => {
  const id = await approved();
  expect((await run({ id })).status).toBe("ran");
  reset();
  expectRefused(await run({ id }), { decision: "refused", note: "Its approval has been used." });
});

test("of two runs that race for one approval, one runs", async () => {
  const ask = remoteApprover(server.submit, { id: await approved() });
  let arrived = 0;
  const together = async (...args) => {
    for (arrived++; arrived < 2;) await sleep(1);
    return ask(...args);
  };
  const results = await Promise.all([1, 2].map(() => host.run(PROGRAM, { approve: together })));
  expect(results.map(({ status }) => status).sort()).toEqual(["not-approved", "ran"]);
  expect(house(project).messages).toEqual(["hi"]);
});

test("an approval is good for no other program, guarantees or layer", async () => {
  const id = await approved();
  const changed = { note: expect.stringContaining("have changed since they were approved") };
  expectRefused(await run({ id }, { ...PROGRAM, source: 'await home.announce("ho");' }), changed);
  expectRefused(await run({ id }, { ...PROGRAM, guarantees: ["home.announcesAtMost(2)"] }), changed);
  project.edit("trusted/home.ts", "push(text)", "push(text, text)");
  expectRefused(await run({ id }), changed);
  project.edit("trusted/home.ts", "push(text, text)", "push(text)");
});

test("the submit token cannot approve or read, and the approve token cannot submit", async () => {
  const { approval, review } = await run({ wait: false });
  expect((await server.call(server.submit, `/${approval.id}/decision`, { decision: "approved" })).status).toBe(401);
  expect((await server.call(server.submit, "")).status).toBe(401);
  expect((await server.call(server.page, "", review)).status).toBe(401);
  expect((await server.call(server.submit, "", { ...review, files: [] })).status).toBe(400);
  expectRefused(await run({ id: approval.id, wait: false }), { decision: "pending" });
});

test.each([
  [{}, 200],
  [{ host: "example.com" }, 403],
  [{ origin: "http://example.com" }, 403],
  [{ origin: "null" }, 403],
])("a decision with the headers %j gets %i", async (headers, status) => {
  const { origin, hash } = new URL(server.page);
  const options = { method: "POST", headers: { authorization: `Bearer ${hash.slice(1)}`, ...headers } };
  const request = http.request(`${origin}/api/requests/${await submit()}/decision`, options);
  const [response] = await once(request.end('{"decision":"approved"}'), "response");
  expect(response.resume().statusCode).toBe(status);
});

test("a caller waits for as long as the server keeps its request", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  const onWaiting = (id) => {
    vi.advanceTimersByTime(3_600_000);
    void server.decide(id, "approved");
  };
  expect(await run({ onWaiting }).finally(() => vi.useRealTimers())).toMatchObject({ status: "ran" });
});

describe("an approver's log", () => {
  const source = 'await home.announce("a"); try { await home.announce("b"); } catch {} return 1;';
  const logged = (log, signal?) =>
    host.run({ source }, { approve: async () => ({ decision: "approved", log }), signal });
  const outcomes = ({ effects }) => effects.map(({ outcome }) => outcome);

  test("each call is logged before its body starts, and again as it settles", async () => {
    const told = [];
    const started = async (index, call) => {
      await new Promise((resolve) => setTimeout(resolve, 20));
      told.push([index, call, house(project).messages]);
    };
    expect(await logged({ started, settled: (...args) => told.push(args) })).toMatchObject({ status: "ran" });
    expect(told).toEqual([
      [0, { effect: "home.announce", args: ["a"] }, []],
      [0, "returned"],
      [1, { effect: "home.announce", args: ["b"] }, ["a"]],
      [1, "returned"],
    ]);
  });

  test("waiting for it is not run time", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    const started = async () => void vi.advanceTimersByTime(20_000);
    expect(await logged({ started, settled() {} }).finally(() => vi.useRealTimers())).toMatchObject({ status: "ran" });
  });

  test("a call that cannot be logged does not act, and ends the run even if it is caught", async () => {
    const started = async (index) => (index === 0 ? undefined : Promise.reject(new Error("The disk is full.")));
    const result = await logged({ started, settled() {} });
    expect(result.error).toEqual({ code: "log", message: expect.stringContaining("The disk is full.") });
    expect(outcomes(result)).toEqual(["returned", "refused"]);
    expect(house(project).messages).toEqual(["a"]);
  });

  test("a call does not act if the run is cancelled while it is being logged", async () => {
    const cancel = new AbortController();
    const result = await logged({ started: async () => cancel.abort(), settled() {} }, cancel.signal);
    expect(result.error.code).toBe("cancelled");
    expect(outcomes(result)).toEqual(["refused"]);
    expect(house(project)).toEqual(UNTOUCHED);
  });

  test("an approver that says yes after the run was cancelled hears that nothing was done", async () => {
    const [cancel, report] = [new AbortController(), vi.fn(async () => {})];
    const approve = async () => (cancel.abort(), { decision: "approved", report });
    await host.run(PROGRAM, { approve, signal: cancel.signal });
    expect(report.mock.calls).toMatchObject([[{ error: { code: "cancelled" }, effects: [] }]]);
  });
});

test("the log survives a crash, and an approval does not", async () => {
  const [used, unused] = [await approved(), await approved()];
  await run({ id: used });
  reset();
  await server.stop();
  fs.appendFileSync(project.path("approvals/approvals.jsonl"), '{"version":1,"id":"cut sh');
  server = await approvalServer(project, "--expires", "2");
  expect(await (await server.call(server.page, `/${used}/card`)).text()).toContain(
    "<code>home.announce(&quot;hi&quot;)",
  );
  expectRefused(await run({ id: used }), { note: "Its approval has been used." });
  expectRefused(await run({ id: unused }), { decision: "expired" });
});

test("an expired approval is refused", async () => {
  const id = await approved();
  await sleep(2100);
  expectRefused(await run({ id }), { decision: "expired" });
});
