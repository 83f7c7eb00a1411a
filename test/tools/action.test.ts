// The steps of action.yml, run as a runner would run them, against a stand-in for GitHub on loopback.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { findActionlint } from "../../scripts/programs.mjs";
import { fee, Project, ROOT } from "../build/project.js";
import { blocks, read } from "../examples/pages.js";

const action = parse(read("action.yml"));

const comments = Array.from({ length: 100 }, (_, id) => ({ id, user: { type: "User" }, body: "Looks good" }));
const github = http.createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  if (request.headers.authorization !== "Bearer writer") return response.writeHead(403).end();
  const route = `${request.method} ${pathname.replace("/repos/acme/bank/issues/", "")}`;
  const [, id] = /^PATCH comments\/(\d+)$/.exec(route) ?? [];
  if (id) Object.assign(comments[id], await json(request));
  if (route === "POST 7/comments")
    comments.push({ id: comments.length, user: { type: "Bot" }, ...(await json(request)) });
  response.end(JSON.stringify(comments.slice((searchParams.get("page") - 1) * 100).slice(0, 100)));
});
await once(github.listen(0, "127.0.0.1"), "listening");
afterAll(() => github.close());

/** Gives the names of the steps that failed, the log, and the SARIF that was uploaded. */
async function runAction(project, base, given) {
  const runner = new Project("runner").write({ summary: "" });
  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default]);
  const context = {
    inputs: { ...Object.fromEntries(defaults), ...given },
    github: {
      event_name: "pull_request",
      event: { pull_request: { number: 7, base: { sha: base }, head: { sha: "abc" } } },
    },
    steps: {},
  };
  const lookUp = (name) => name.split(".").reduce((value, key) => value?.[key], context) ?? "";
  const evaluate = (code) =>
    (0, eval)(code.replace("cancelled()", "false").replace(/\w+(\.[\w-]+)+/g, (name) => JSON.stringify(lookUp(name))));
  const expand = (text) => text.replace(/\$\{\{(.*?)\}\}/g, (_, code) => evaluate(code) || "");
  const result = { failed: [], log: "", sarif: undefined };
  const env = project.env;
  for (const step of action.runs.steps) {
    if (result.failed.length > 0 && !step.if.includes("!cancelled()")) continue;
    if (step.if && !expand(step.if)) continue;
    if (step.uses) {
      result.sarif = JSON.parse(fs.readFileSync(expand(step.with.sarif_file), "utf8"));
      continue;
    }
    project.env = {
      ...env,
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)])),
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_API_URL: `http://127.0.0.1:${github.address().port}`,
      GITHUB_REPOSITORY: "acme/bank",
      GITHUB_OUTPUT: runner.write({ outputs: "" }).path("outputs"),
      GITHUB_STEP_SUMMARY: runner.path("summary"),
      RUNNER_TEMP: runner.dir,
    };
    const { status, output } = await project.exec(step.shell, "-ec", step.run);
    result.log += output;
    if (status !== 0) result.failed.push(step.id);
    context.steps[step.id] = { outputs: Object.fromEntries(new URLSearchParams(runner.read("outputs").trim())) };
  }
  project.env = env;
  return { ...result, summary: runner.read("summary") };
}

test("it posts a looser guarantee, keeps that comment current, and fails a refuted entry", async () => {
  const project = Project.bank({ ".gitignore": "node_modules\nout\n" }, "a bank");
  const author = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
  const commit = `git init -q 2> /dev/null && git add . && git ${author} commit -qm Base && git rev-parse HEAD`;
  const base = (await project.exec("sh", "-c", commit)).stdout.trim();
  const inputs = {
    out: "out",
    token: "writer",
    install: `ln -s "${project.path("node_modules")}" .`,
    build: "node node_modules/ts-surety/dist/cli.cjs build",
  };

  project.edit("src/job.ts", "maxSpend(500)", "maxSpend(600)");
  const looser = await runAction(project, base, { ...inputs, "only-tighter": "true" });
  expect(looser, looser.log).toMatchObject({ failed: ["diff"], sarif: { runs: [{ results: [] }] } });
  expect(looser.summary).toMatch(/payFee[^]*looser/);
  expect(comments.slice(100)).toMatchObject([{ body: expect.stringContaining(looser.summary) }]);

  // Someone has copied the marker, and the base no longer builds.
  comments[0].body = comments[100].body;
  const unbuilt = { ...inputs, install: "false", build: "true" };
  expect(await runAction(project, base, unbuilt)).toMatchObject({ failed: [] });
  expect(comments.slice(100)).toMatchObject([{ body: expect.stringContaining("Not compared") }]);
  expect(comments[0].body).toContain("looser");
  const fork = await runAction(project, base, { ...unbuilt, token: "reader", "only-tighter": "true" });
  expect(fork).toMatchObject({
    failed: ["diff"],
    log: expect.stringContaining("::warning::The token may not comment"),
  });

  expect(await runAction(project.write({ "src/fee.ts": fee(601) }), base, inputs)).toMatchObject({
    failed: ["check"],
    log: expect.stringContaining("::error file=src/job.ts,line=6,col=3,title=TS990001::"),
    sarif: { runs: [{ results: [{ ruleId: "TS990001" }] }] },
    summary: "",
  });
});

test.skipIf(!findActionlint())("actionlint passes the action, its steps and the workflows that we show", async () => {
  // It reads only an action's inputs, so the steps are also given to it as a workflow.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const workflow = (on, steps) => stringify({ on, jobs: { job: { "runs-on": "ubuntu-latest", steps } } });
  const project = new Project().write({
    ".git/HEAD": "",
    "action.yml": read("action.yml"),
    ".github/workflows/steps.yml": workflow({ workflow_call: { inputs } }, action.runs.steps),
    ".github/workflows/manual.yml": blocks("docs/toolchains.md", "yaml")[0].replace("OWNER/ts-surety@COMMIT", "./"),
    ".github/workflows/deploy.yml": read("examples/monorepo/.github/workflows/deploy.yml"),
  });
  expect(await project.exec(findActionlint())).toMatchObject({ status: 0, output: "" });
});
