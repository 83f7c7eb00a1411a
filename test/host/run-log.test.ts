import fs from "node:fs";
import { expect, test } from "vitest";
import { Project } from "../build/project.js";
import { CLI } from "./support.js";

const project = new Project().write({
  "package.json": '{ "type": "module" }',
  "door.ts": `import { effect } from "ts-surety";
    declare const process: { pid: number; kill(pid: number, signal: string): void };
    export const ring = effect("door.ring", (name: string): void => {
      console.log("rang");
      if (name === "last") process.kill(process.pid, "SIGKILL");
    });`,
  "once.js": 'door.ring("front");',
  "killed.js": 'door.ring("front"); door.ring("last");',
  "a file": "",
});
const run = (file, folder) => project.node(CLI, "run", file, "--trusted", "./door.ts", "--yes", "--run-log", folder);

function linesIn(folder) {
  const [file, ...others] = fs
    .readdirSync(`${project.dir}/${folder}`)
    .map((name) => `${project.dir}/${folder}/${name}`);
  expect([others, fs.statSync(file).mode & 0o777]).toEqual([[], 0o600]);
  return fs.readFileSync(file, "utf8").trimEnd().split("\n").map(JSON.parse);
}

test("a run that no server logs has a file of its own, which has each call even if the process is killed", async () => {
  await Promise.all([run("once.js", "whole"), run("killed.js", "cut")]);
  const approved = { event: "approved", approval: { by: "--yes" } };
  const call = (name) => ({ event: "call", effect: "door.ring", args: [name] });
  expect(linesIn("whole")).toMatchObject([approved, call("front"), { status: "ran", calls: ["returned"] }]);
  expect(linesIn("cut")).toMatchObject([approved, call("front"), call("last")]);
});

test("a call that cannot be logged does not act", async () => {
  const { status, output } = await run("once.js", "a file/runs");
  expect([status, output.includes("rang")]).toEqual([1, false]);
  expect(output).toContain("door.ring was not called, since it cannot be logged. ENOTDIR");
});
