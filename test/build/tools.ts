// The large tools of fixtures/tools, installed once, in a folder that holds the projects which use them.
import fs from "node:fs";
import { expect } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { Project, ROOT } from "./project.js";

let installed;

async function install() {
  const tools = new Project("tools");
  fs.cpSync(`${import.meta.dirname}/fixtures/tools`, tools.dir, { recursive: true });
  const flags = ["--prefer-offline", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"];
  const { status, output } = await tools.exec("npm", "ci", ...flags);
  expect(status, output).toBe(0);
  for (const name of ["@types/node", "typescript", "ts-patch"])
    link(`${ROOT}/node_modules/${name}`, tools.path(`node_modules/${name}`));
  // Turbopack follows no link out of its root, so this is a copy.
  const filter = (file) => file !== `${ROOT}/dist/typescript`;
  for (const part of ["package.json", "dist"])
    fs.cpSync(`${ROOT}/${part}`, tools.path(`node_modules/ts-surety/${part}`), { recursive: true, filter });
  link(`${ROOT}/node_modules`, tools.path("node_modules/ts-surety/node_modules"));
  return tools;
}

export async function projectWithTools() {
  const tools = await (installed ??= install());
  const project = new Project("project", tools.dir);
  // Nest's own package looks for SWC.
  Object.assign(project.env, { NODE_PATH: tools.path("node_modules") });
  Object.assign(project.env, { NEXT_TELEMETRY_DISABLED: "1", NEXT_IGNORE_INCORRECT_LOCKFILE: "1" });
  return project;
}
