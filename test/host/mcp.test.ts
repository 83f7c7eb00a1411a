import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { assistant, CLI, house, UNTOUCHED } from "./support.js";

const project = assistant();
const client = new Client({ name: "test", version: "1" });
const call = (name, args = {}) => client.callTool({ name, arguments: args });
const guarantees = ["home.tempBetween(60, 72)"];
const warm = (tempF) => `await home.setThermostat("study", ${tempF}); return "done";`;

beforeAll(() => {
  const args = [CLI, "mcp", "--policy", "policy.json"];
  return client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: project.dir, env: project.env }),
  );
});
afterAll(() => client.close());

test("there are five tools, and the layers are described without their bodies", async () => {
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    "describe",
    "prove",
    "run",
    "result",
    "cancel",
  ]);
  const [{ text }] = (await call("describe")).content;
  expect(text).toContain("function setThermostat(name: string, tempF: number): Promise<void>;");
  expect(text).toMatch(/@contract.*Keeps setpoints between.*\n.*function tempBetween\(low: number, high: number\)/);
  expect(text).toContain("Leaves a message for the household.");
  expect(text).toMatch(/declare namespace contracts \{[^]*At most `n` calls in a run.*\n.*function atMost/);
  expect(text).not.toContain("house.rooms");
});

test("a model cannot approve what the policy does not", async () => {
  const { structuredContent, isError } = await call("run", { source: warm(99), yes: true, approve: true });
  expect(structuredContent).toMatchObject({ verdict: "proved", status: "not-approved" });
  expect(isError).toBe(true);
  expect(house(project)).toEqual(UNTOUCHED);
});

test("a rejection holds the counterexample, and the repair runs", async () => {
  const refuted = await call("run", { source: warm(80), guarantees });
  expect(refuted.content[0].text).toContain('home.setThermostat("study", 80)');
  expect(refuted.structuredContent.problems[0].counterexample.trace).toMatchObject([{ args: ["study", 80] }]);
  expect((await call("prove", { source: warm(70), guarantees })).structuredContent.verdict).toBe("proved");
  expect(house(project)).toEqual(UNTOUCHED);
  expect((await call("run", { source: warm(70), guarantees })).structuredContent).toMatchObject({ result: "done" });
  expect(house(project).rooms.study).toBe(70);
});
