// What an approver's log is told, and when.
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { assistant, createHost, house, UNTOUCHED } from "./support.js";

const project = assistant();
const host = createHost({ project: project.dir });
const PROGRAM = { source: 'await home.announce("a"); try { await home.announce("b"); } catch {} return 1;' };
const run = (log, signal?) => host.run(PROGRAM, { approve: async () => ({ decision: "approved", log }), signal });
const outcomes = ({ effects }) => effects.map(({ outcome }) => outcome);

beforeEach(() => void project.write({ "house.json": JSON.stringify(UNTOUCHED) }));
afterAll(() => host.close());

test("each call is logged before its body starts, and again as it settles", async () => {
  const told = [];
  const started = async (index, call) => {
    await new Promise((resolve) => setTimeout(resolve, 20));
    told.push([index, call, house(project).messages]);
  };
  expect(await run({ started, settled: (...args) => told.push(args) })).toMatchObject({ status: "ran" });
  expect(told).toEqual([
    [0, { effect: "home.announce", args: ["a"] }, []],
    [0, "returned"],
    [1, { effect: "home.announce", args: ["b"] }, ["a"]],
    [1, "returned"],
  ]);
});

test("a call that cannot be logged does not act, and ends the run even if it is caught", async () => {
  const started = async (index) => (index === 0 ? undefined : Promise.reject(new Error("The disk is full.")));
  const result = await run({ started, settled() {} });
  expect(result.error).toEqual({ code: "log", message: expect.stringContaining("The disk is full.") });
  expect(outcomes(result)).toEqual(["returned", "refused"]);
  expect(house(project).messages).toEqual(["a"]);
});

test("a call does not act if the run is cancelled while it is being logged", async () => {
  const cancel = new AbortController();
  const result = await run({ started: async () => cancel.abort(), settled() {} }, cancel.signal);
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
