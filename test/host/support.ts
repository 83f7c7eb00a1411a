import { once } from "node:events";
import { createRequire } from "node:module";
import { afterAll } from "vitest";
import { Project, ROOT } from "../build/project.js";

export const CLI = `${ROOT}/dist/cli.cjs`;

/** The built `ts-surety/host`, loaded by Node itself. */
export const { createHost, explain, remoteApprover } = createRequire(`${ROOT}/package.json`)("ts-surety/host");

export const yes = async () => ({ decision: "approved" });

export const house = (project) => JSON.parse(project.read("house.json"));

export const UNTOUCHED = { rooms: { "dining room": 62, bedroom: 64, study: 71 }, messages: [] };

export function assistant(files = {}) {
  return Project.example("assistant").write(files);
}

/** A module that has the example's layer, with `top` before its entry. */
export const moduleOf = (top, body = "", contracts = "home.announcesAtMost(1)") =>
  `import { guaranteed } from "ts-surety";
import * as home from "./trusted/home.js";
${top}
export const main = guaranteed([${contracts}], async () => { ${body} });`;

const servers = [];
afterAll(() => servers.forEach((child) => child.kill()));

/** Starts `surety approve`. */
export async function approvalServer(project, ...args) {
  const child = project.start(process.execPath, [CLI, "approve", "--port", "0", "--dir", "approvals", ...args]);
  servers.push(child);
  let text = "";
  child.stdout.setEncoding("utf8").on("data", (more) => (text += more));
  while (!text.includes("Log: ")) await once(child.stdout, "data");
  const [page, submit] = text.match(/http:\S+/g);
  const call = (address, path, body) =>
    fetch(`${new URL(address).origin}/api/requests${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${new URL(address).hash.slice(1)}` },
      body: body && JSON.stringify(body),
    });
  return {
    page,
    submit,
    call,
    decide: (id, decision, note) => call(page, `/${id}/decision`, { decision, note }),
    stop: () => (child.kill("SIGKILL"), once(child, "exit")),
  };
}
