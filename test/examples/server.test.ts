import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { CLEAN, codes, Project, ROOT } from "../build/project.js";

const project = Project.example("server");
for (const name of ["hono", "@hono/node-server"])
  link(`${ROOT}/node_modules/${name}`, project.path(`node_modules/${name}`));

test("200 requests at once each spend a whole budget of their own", async () => {
  expect(await project.tspc()).toMatchObject(CLEAN);
  project.env.PORT = "0";
  const server = project.start(process.execPath, ["out/src/main.js"]);
  onTestFinished(() => server.kill());
  const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(await once(server.stdout, "data"));

  // Each total is exactly the limit, so a call counted against another request's run would be refused.
  const refund = async (_, index) => {
    const first = 1 + (index % 50);
    const body = JSON.stringify([first, 30, 101, 70 - first, 1]);
    return (await fetch(`${origin}/refunds/c${index}`, { method: "POST", body })).json();
  };
  const answers = await Promise.all(Array.from({ length: 200 }, refund));
  expect(answers).toEqual(Array(200).fill({ refunded: 100, balance: 100 }));
});

test("the failing program is refuted", async () => {
  expect(codes(await project.tspc("-p", "tsconfig.failing.json"))).toEqual(["error 990001"]);
});
