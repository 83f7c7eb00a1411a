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

/** A review for a test that needs no proof. */
export const reviewOf = (name, more = {}) => ({
  version: 1,
  entry: "main",
  guarantees: [{ text: "door.atMost(1)", says: "Rings at most once", derived: "Rings at most once", intentOnly: [] }],
  effects: [],
  warnings: [],
  assumptions: [],
  files: [{ name, text: "door.ring();" }],
  digests: { program: "a", layers: "b", guarantees: "c" },
  ...more,
});

/** The lines that a server of version 1 wrote for a request, with one more for each change. */
export function linesOf(id, ...changes) {
  const at = "2026-01-01T00:00:00.000Z";
  const first = { status: "pending", review: reviewOf(`${id}.ts`), digest: "d", submitted: at, expires: at };
  return [first, ...changes].map((change) => `${JSON.stringify({ version: 1, at, id, ...change })}\n`).join("");
}

/** Asks as a host does. Gives the request's id, and the promise of an answer. */
export async function ask(server, review, signal = new AbortController().signal) {
  let answer;
  const id = await new Promise((onWaiting, reject) => {
    answer = remoteApprover(server.submit, { onWaiting })(review, signal);
    answer.catch(reject);
  });
  return { id, answer };
}

const servers = [];
afterAll(() => servers.forEach((child) => child.kill()));

/** Starts `surety approve`. */
export function approvalServer(project, ...args) {
  return serverOf(project.start(process.execPath, [CLI, "approve", "--port", "0", "--dir", "approvals", ...args]));
}

export async function serverOf(child) {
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
    requests: async () => (await (await call(page, "")).json()).requests,
    card: async (id) => (await call(page, `/${id}/card`)).text(),
    decide: (id, decision, note) => call(page, `/${id}/decision`, { decision, note }),
    stop: () => (child.kill("SIGKILL"), once(child, "exit")),
  };
}
