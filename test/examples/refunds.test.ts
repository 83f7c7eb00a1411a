import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import pg from "pg";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { Project, ROOT } from "../build/project.js";

const POSTGRES = process.env.SURETY_TEST_POSTGRES_URL;
const project = Project.example("refunds", { linked: false });

// As `npm install` would leave it. The example patches its TypeScript, so that is a copy.
const { dependencies, devDependencies } = JSON.parse(project.read("package.json"));
for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
  const [from, to] = [
    name === "ts-surety" ? ROOT : `${ROOT}/node_modules/${name}`,
    project.path(`node_modules/${name}`),
  ];
  if (name === "typescript") fs.cpSync(from, to, { recursive: true, dereference: true });
  else link(from, to);
}
for (const name of ["nest", "ts-patch"])
  link(`${ROOT}/node_modules/.bin/${name}`, project.path(`node_modules/.bin/${name}`));

beforeAll(async () => {
  const build = await project.exec("npm", "run", "build");
  expect(build.status, build.output).toBe(0);
});

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

async function emptyDatabase() {
  const [admin, url] = [new pg.Pool({ connectionString: POSTGRES }), new URL(POSTGRES)];
  const name = `test_${randomUUID().slice(0, 8)}`;
  await admin.query(`create database ${name}`);
  onTestFinished(() => admin.query(`drop database ${name} with (force)`).finally(() => admin.end()));
  return Object.assign(url, { pathname: name }).href;
}

test.for(["PGlite", "PostgreSQL"])("it serves refunds from %s", async (engine, { skip }) => {
  if (engine === "PostgreSQL" && !POSTGRES) skip();
  const DATABASE_URL = engine === "PostgreSQL" ? await emptyDatabase() : "";
  Object.assign(project.env, { PORT: "0", STRIPE_PORT: await freePort(), DATABASE_URL });
  const server = project.start(process.execPath, ["dist/main.js"]);
  onTestFinished(() => server.kill("SIGKILL"));
  let output = "";
  const origin = await new Promise((resolve, reject) => {
    server.stderr.on("data", (text) => (output += text));
    server.stdout.on("data", (text) => {
      const [found] = /http:\/\/127\.0\.0\.1:\d+(?=\/orders)/.exec((output += text)) ?? [];
      if (found) resolve(found);
    });
    server.on("close", () => reject(new Error(output)));
  });
  const refund = async (order, amount) => {
    const headers = { "content-type": "application/json" };
    const body = JSON.stringify({ amount, reason: "dented" });
    return (await fetch(`${origin}/orders/${order}/refunds`, { method: "POST", headers, body })).status;
  };

  expect(await refund("kettle", 1500), output).toBe(201);
  expect(await refund("kettle", 2501)).toBe(400);
  expect(await refund("kettle", "10")).toBe(400);
  expect(await refund("sofa")).toBe(403);
  expect(await refund("lamp", 1)).toBe(404);
  const race = await Promise.all([refund("kettle"), refund("kettle"), refund("kettle")]);
  expect(race.filter((status) => status === 201)).toHaveLength(1);
  expect(race.filter((status) => status === 400 || status === 409)).toHaveLength(2);

  expect(await (await fetch(`${origin}/orders/kettle/refunds`)).json()).toMatchObject([
    { amount: 2500, stripeId: "re_2" },
    { amount: 1500, stripeId: "re_1" },
  ]);
  await expect
    .poll(() => output.match(/Stripe refunds .*/g))
    .toEqual(["Stripe refunds 1500 of ch_kettle", "Stripe refunds 2500 of ch_kettle"]);

  // Each run keeps its own limit, and the ledger keeps the day's.
  expect(await refund("sofa", 50_000)).toBe(201);
  expect(await refund("sofa", 6001)).toBe(503);
  expect(await refund("sofa", 6000)).toBe(201);
});

test("the failing service is refuted", async () => {
  const { status, output } = await project.exec("npm", "run", "fail");
  expect(output).toContain("QuickRefundsService.create can break refundsAtMost(50_000)");
  expect(status).toBe(1);
});
