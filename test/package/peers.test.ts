// The layers on the oldest release of each optional peer that package.json allows. Needs the network or npm's cache.
import { once } from "node:events";
import fs from "node:fs";
import semver from "semver";
import { SMTPServer } from "smtp-server";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { Project, ROOT } from "../build/project.js";
import { read } from "../examples/pages.js";
import { ENGINES, isMissing, placeFor } from "../layers/databases.js";

const { typescript: _, ...peers } = JSON.parse(read("package.json")).peerDependencies;
const oldest = Object.entries(peers).map(([name, range]) => [name, semver.minVersion(range).version]);
const project = new Project().write({
  // A lockfile of that age also has that pg's own pool.
  "package.json": JSON.stringify({ dependencies: Object.fromEntries(oldest), overrides: { "pg-pool": "3.4.0" } }),
});

async function install(name) {
  const { status, output } = await project.exec(
    "npm",
    "install",
    "--prefer-offline",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    name,
  );
  expect(status, output).toBe(0);
}

beforeAll(() => install(`${ROOT}/dist/runtime.tgz`));

async function printed(script) {
  const imports = `import * as db from "ts-surety/layers/db"; import * as email from "ts-surety/layers/email";
    import { runUnproved } from "ts-surety/testing";
    const show = (job) => runUnproved(job).then(JSON.stringify, ({ message }) => message).then(console.log);`;
  return (await project.write({ "main.mjs": imports + script }).node("main.mjs")).output.trim().split("\n");
}

test.for(ENGINES)(
  "%s: each connection has the settings, and a failed transaction is undone",
  async (engine, { skip }) => {
    if (isMissing(engine)) skip();
    const { place, drop } = await placeFor(engine);
    onTestFinished(drop);
    const setup =
      "set timezone = 'UTC'; create schema app; set search_path = app; create table notes (id int primary key, at timestamptz)";
    const lines = await printed(`db.configure(${JSON.stringify({ ...place, setup, timeoutMs: 300_000 })});
    const add = (id) => ({ table: "notes", rows: [{ id, at: "2030-01-02T03:04:05Z" }] });
    await show(() => Promise.all([1, 2, 3].map((id) => db.insert(add(id)))).then(({ length }) => length));
    await show(() => db.transaction(async () => [await db.insert(add(4)), await db.insert(add(1))]));
    await show(() => db.select({ table: "notes", columns: ["id", "at"], where: { id: [">", 2] }, limit: 9 }));
    await db.close();`);
    expect(lines.slice(-3)).toEqual([
      "3",
      expect.stringContaining("duplicate key"),
      '[{"id":3,"at":"2030-01-02 03:04:05+00"}]',
    ]);
  },
);

test("a PGlite that cannot flush is given no folder, and the oldest that can flushes a commit", async () => {
  const script = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
    db.configure({ setup: "create table notes (id int)", timeoutMs: 300_000 });
    const add = () => show(() => db.insert({ table: "notes", rows: [{ id: 1 }] }));
    await add();
    fs.fsyncSync = () => console.log("flushed");
    syncBuiltinESMExports();
    await add();
    process.exit();`;
  expect(await printed(script)).toContainEqual(expect.stringContaining("A PGlite before 0.4 cannot flush a commit"));
  await install("@electric-sql/pglite@0.4.0");
  expect(await printed(script)).toContain("flushed");
});

test("nodemailer sends no password in clear, and no message twice", async () => {
  const seen = [];
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _, done) => (seen.push(password), done(null, { user: username })),
    onData(stream, { envelope }, done) {
      seen.push(envelope.rcptTo[0].address);
      const hangUp = () => server.connections.forEach((connection) => connection.close());
      stream.resume().on("end", seen.at(-1).startsWith("lost") ? hangUp : done);
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  const host = `127.0.0.1:${server.server.address().port}`;
  const lines = await printed(`
    for (const [url, to] of [["me:pw@${host}?ignoreTLS=true&opportunisticTLS=true", "ann"], ["me:p%40ss@${host}?requireTLS=false", "bob"], ["${host}", "lost"]]) {
      email.configure({ url: "smtp://" + url, from: "news@corp.example" });
      await show(() => email.send({ to: [to + "@corp.example"], subject: "Hi", text: "Hello" }));
    }`);
  const delivered = '{"accepted":["bob@corp.example"],"rejected":[]}';
  expect(lines).toEqual([expect.stringContaining("STARTTLS"), delivered, expect.stringMatching(/closed/)]);
  expect(seen).toEqual(["p@ss", "bob@corp.example", "lost@corp.example"]);
});

test.for(["esbuild", "webpack"])(
  "%s bundles the db layer with pg alone, and with no driver",
  async (name, { skip }) => {
    if (isMissing("PostgreSQL")) skip();
    const { place, drop } = await placeFor("PostgreSQL");
    onTestFinished(drop);
    const app = new Project().write({
      "main.mjs": `import * as db from "ts-surety/layers/db"; import { runUnproved } from "ts-surety/testing";
      db.configure(${JSON.stringify({ ...place, setup: "create table notes as select 7 as id" })});
      runUnproved(() => db.select({ table: "notes", columns: ["id"], limit: 1 }))
        .then(JSON.stringify, ({ message }) => message).then(console.log).finally(db.close);`,
    });
    fs.cpSync(project.path("node_modules/ts-surety"), app.path("node_modules/ts-surety"), { recursive: true });
    const scripts = {
      esbuild: `.buildSync({ entryPoints: ["main.mjs"], outfile: process.argv[1], bundle: true, platform: "node" })`,
      webpack: `({ mode: "none", target: "node", entry: "./main.mjs", output: { path: require("path").dirname(process.argv[1]) } },
      (error, stats) => console.log(error ?? stats.toString("errors-only")))`,
    };
    const bundled = async () => {
      const deployed = new Project();
      const build = await app.node(
        "-e",
        `require("${ROOT}/node_modules/${name}")${scripts[name]}`,
        deployed.path("main.js"),
      );
      expect([build.status, build.output.trim()]).toEqual([0, ""]);
      return (await deployed.node("main.js")).output;
    };
    expect(await bundled()).toBe("ts-surety needs pg. Install it: npm install pg\n");
    link(`${ROOT}/node_modules/pg`, app.path("node_modules/pg"));
    expect(await bundled()).toBe('[{"id":7}]\n');
  },
);
