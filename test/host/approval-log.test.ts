// The folder of `surety approve`, through the real command.
import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { Project } from "../build/project.js";
import { approvalServer, ask, CLI, linesOf, reviewOf, serverOf } from "./support.js";

const LOG = "approvals/approvals.jsonl";
const entries = (project) =>
  project
    .read(LOG)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const ring = (...args) => ({ effect: "door.ring", args });
const statusOf = async (server, id) => (await server.requests()).find((request) => request.id === id).status;

async function running(server) {
  const { id, answer } = await ask(server, reviewOf("ring.ts"));
  await server.decide(id, "approved");
  return answer;
}

test("a folder is made private, gets a whole token, and is kept to one server until that dies", async () => {
  const project = new Project("données ").write({ [LOG]: "", "approvals/submit-token": "" });
  for (const file of [LOG, "approvals/submit-token"]) fs.chmodSync(project.path(file), 0o644);
  const first = await approvalServer(project);
  expect(new URL(first.submit).hash).toMatch(/^#[\w-]{32}$/);
  for (const file of [LOG, "approvals/submit-token"]) expect(fs.statSync(project.path(file)).mode & 0o077).toBe(0);

  const { id, answer } = await ask(first, reviewOf("ring.ts"));
  expect(await project.surety("approve", "--port", "0", "--dir", "approvals")).toMatchObject({
    status: 2,
    output: expect.stringContaining("Another server is using approvals."),
  });
  expect(await statusOf(first, id)).toBe("pending");

  await first.stop();
  await expect(answer).rejects.toThrow("The approval server stopped");
  const next = await approvalServer(project);
  expect(new URL(next.submit).hash).toBe(new URL(first.submit).hash);
  expect(await statusOf(next, id)).toBe("expired");
});

test("a run that outlives its server makes no more calls, and still reports", async () => {
  const project = new Project();
  const first = await approvalServer(project);
  const { id, log, report } = await running(first);
  await log.started(0, ring("front"));
  expect(entries(project).at(-1)).toMatchObject({ version: 2, id, call: { ...ring("front"), outcome: "pending" } });
  await expect(log.started(5, ring())).rejects.toThrow("out of turn");

  await first.stop();
  await expect(log.started(1, ring("back"))).rejects.toThrow("No approval server answers");
  fs.appendFileSync(project.path(LOG), '{"version":2,"id":"cut sh');
  const next = await approvalServer(project, "--port", new URL(first.page).port);
  expect(await next.card(id)).toMatch(/Interrupted[^]*door.ring\(&quot;front[^]*not known to have ended/);
  await expect(log.started(1, ring("back"))).rejects.toThrow("lost touch");

  const effects = [
    { ...ring("front"), outcome: "returned" },
    { ...ring("back"), outcome: "refused" },
  ];
  await report({ status: "failed", error: { code: "log", message: "No log." }, effects });
  await next.stop();
  expect(await (await approvalServer(project)).card(id)).toMatch(/Failed[^]*1 effect · 1 refused/);
});

test("on a full disk nothing unlogged is allowed, no half of a line stays, and the server goes on", async () => {
  const project = new Project();
  const command = [process.execPath, CLI, "approve", "--port", "0", "--dir", "approvals"];
  const server = await serverOf(project.start("bash", ["-c", 'ulimit -f 16; exec "$@"', "bash", ...command]));
  const [cancel, full] = [new AbortController(), /The log .*approvals.jsonl cannot be written/];
  const waiting = await ask(server, reviewOf("late.ts"), cancel.signal);
  const { log } = await running(server);
  await expect(log.started(0, ring("x".repeat(20_000)))).rejects.toThrow(full);
  await log.started(0, ring("short"));
  expect(entries(project).flatMap(({ call }) => call?.args ?? [])).toEqual(["short"]);

  fs.appendFileSync(project.path(LOG), "\n".repeat(20_000));
  expect(await (await server.decide(waiting.id, "approved")).text()).toMatch(full);
  expect(await statusOf(server, waiting.id)).toBe("pending");
  await expect(ask(server, reviewOf("next.ts"))).rejects.toThrow(full);
  cancel.abort();
  await vi.waitFor(async () => expect(await statusOf(server, waiting.id)).toBe("withdrawn"), 60_000);
});

test("a log too long for a string opens, and every request of version 1 can be reached", async () => {
  const calls = [`door.ring("${"é".repeat(1_500_000)}")`, "door.ring()   refused"];
  const finished = { status: "finished", outcome: { status: "ran", calls } };
  const oldest = `\uFEFF${linesOf("oldest", { status: "approved", note: "Süß (a+b)" }, { status: "expired" })}`;
  const project = new Project().write({ [LOG]: oldest.replaceAll("\n", "\r\n") });
  // A hole, which takes no room on the disk.
  fs.truncateSync(project.path(LOG), 2 ** 29 + 2 ** 20);
  const ids = Array.from({ length: 110 }, (_, n) => `r${n}`);
  const lines = ids.map((id, n) => linesOf(id, n === 70 ? finished : { status: "rejected" }));
  fs.appendFileSync(project.path(LOG), `\n${lines.join("")}`);
  const server = await approvalServer(project);
  const read = async (path) => (await server.call(server.page, path)).json();
  const idsOf = ({ cards }) => cards.map((card) => card.match(/class="id">(.*?)</)[1]);

  const newest = await read("");
  const second = await read(`/history?before=${newest.older}`);
  const last = await read(`/history?before=${second.older}`);
  const shown = [...newest.requests.map(({ id }) => id).reverse(), ...idsOf(second), ...idsOf(last)];
  expect(shown).toEqual([...ids.reverse(), "oldest"]);
  expect(last.older).toBeUndefined();
  expect(last.cards.at(-1)).toMatch(/Approved, not used<[^]*Süß \(a\+b\)/);
  expect(await server.card("r70")).toMatch(/1 effect · 1 refused[^]*more characters/);
});

test("200 requests can wait at once, and those that are no longer held are still found", async () => {
  const server = await approvalServer(new Project());
  const asked = await Promise.all(Array.from({ length: 200 }, (_, n) => ask(server, reviewOf(`p${n}.ts`))));
  await Promise.all(asked.map(({ id }, n) => server.decide(id, "rejected", `Süß (${n})`)));
  expect((await Promise.all(asked.map(({ answer }) => answer))).map(({ note }) => note)).toEqual(
    asked.map((_, n) => `Süß (${n})`),
  );
  const read = async (path) => (await server.call(server.page, path)).json();
  let { requests, older } = await read("");
  expect(requests).toHaveLength(50);
  for (let page; older !== undefined; older = page.older) {
    page = await read(`/history?before=${older}`);
    requests = [...requests, ...page.cards.map((card) => ({ id: card.match(/class="id">(.*?)</)[1] }))];
  }
  expect(requests.map(({ id }) => id).sort()).toEqual(asked.map(({ id }) => id).sort());
  expect((await read(`/history?text=${encodeURIComponent("süß (7)")}`)).cards).toEqual([
    expect.stringContaining("p7.ts"),
  ]);
});

test("a log of a later version is refused by name", async () => {
  const project = new Project().write({ [LOG]: linesOf("a").replace('"version":1', '"version":3') });
  expect(await project.surety("approve", "--port", "0", "--dir", "approvals")).toMatchObject({
    status: 2,
    output: expect.stringContaining("approvals.jsonl has lines of version 3"),
  });
});
