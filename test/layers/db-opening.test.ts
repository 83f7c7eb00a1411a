// Where the db layer keeps its rows, what `setup` does to its connections, and its time limit.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { createServer } from "node:net";
import os from "node:os";
import path from "node:path";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import * as db from "../../runtime/layers/db.js";
import { lock } from "../../runtime/layers/internal/lock.js";
import { runUnproved } from "../../runtime/testing/index.js";
import { ENGINES, isMissing, placeFor } from "./databases.js";

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "surety-db-")));
afterAll(() => fs.rmSync(dir, { recursive: true }));

const add = (n) => db.insert({ table: "notes", rows: [{ n }] });
const all = (columns = ["n"]) => runUnproved(() => db.select({ table: "notes", columns, orderBy: "n", limit: 99 }));

async function open(engine, settings) {
  const { place, drop } = await placeFor(engine);
  db.configure({ ...place, ...settings });
  onTestFinished(() => db.close().finally(drop));
}

describe.for(ENGINES)("%s", (engine) => {
  test.skipIf(isMissing(engine))("setup runs once, and what it sets holds for every statement", async () => {
    const setup = `
      create schema acme;
      create table public.notes (n int);
      create table acme.notes (n int, who text default current_setting('app.tenant') || ' ' || current_user);
      grant all on schema acme to public; grant all on acme.notes to public;
      set search_path to acme; select set_config('app.tenant', 'one', false); set role pg_monitor;
      insert into notes values (0)`;
    await open(engine, { setup });
    await runUnproved(() => Promise.all([1, 2, 3, 4, 5].map(add)));
    expect(await all(["n", "who"])).toEqual([0, 1, 2, 3, 4, 5].map((n) => ({ n, who: "one pg_monitor" })));
  });

  test.skipIf(isMissing(engine))("a slow statement and an idle transaction are rolled back", async () => {
    const setup = "create table notes (n int check (n <> 1 or pg_sleep(3.1) is not null))";
    await open(engine, { setup, timeoutMs: 3000 });
    await expect(runUnproved(() => add(1))).rejects.toThrow("statement timeout");
    let resume;
    const stuck = runUnproved(() =>
      db.transaction(async () => {
        await add(2);
        await new Promise((go) => (resume = go));
        await add(3);
      }),
    ).catch((error) => error);
    await vi.waitUntil(() => resume, 60_000);
    await new Promise((done) => setTimeout(done, 3100));
    expect(await all()).toEqual([]);
    resume();
    expect((await stuck).message).toContain("idle for timeoutMs");
    expect(await all()).toEqual([]);
  });
});

test.skipIf(isMissing("PostgreSQL"))("a setup that only one connection would see is refused", async () => {
  await open("PostgreSQL", { setup: "create temporary table notes (n int)" });
  await expect(all()).rejects.toThrow("temporary table");
});

test("a server that never answers is given up on", async () => {
  const silent = createServer().listen(0, "127.0.0.1");
  await once(silent, "listening");
  onTestFinished(() => void silent.close());
  db.configure({ url: `postgres://me@127.0.0.1:${silent.address().port}/none`, timeoutMs: 50 });
  await expect(all()).rejects.toThrow("timeout");
});

test("by default rows are kept, by one process at a time, even one that is killed", async () => {
  const script = `
    import * as db from "ts-surety/layers/db";
    import { runUnproved } from "ts-surety/testing";
    process.chdir(${JSON.stringify(dir)});
    db.configure({ setup: "create table notes (n int)" });
    await runUnproved(() => db.insert({ table: "notes", rows: [{ n: 1 }] }));
    console.log("stored");
    process.stdin.resume();`;
  const holder = spawn(process.execPath, ["--input-type=module", "-e", script], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, "readable");

  const dataDir = path.join(dir, "surety-data");
  db.configure({ dataDir, timeoutMs: 200 });
  await expect(all()).rejects.toThrow("Another process has had the database");
  db.configure({ dataDir });
  const rows = all();
  holder.kill("SIGKILL");
  expect(await rows).toEqual([{ n: 1 }]);
  await db.close();
  expect(fs.readdirSync(dataDir).filter((name) => name.startsWith("."))).toEqual([".gitignore"]);
});

test("a new database, and then each commit, is flushed to the disk", async () => {
  const dataDir = path.join(dir, "flushed");
  const flushed = new Set();
  const { fsyncSync } = fs;
  const spy = vi.spyOn(fs, "fsyncSync").mockImplementation((fd) => (flushed.add(fs.fstatSync(fd).ino), fsyncSync(fd)));
  syncBuiltinESMExports();
  onTestFinished(() => (spy.mockRestore(), syncBuiltinESMExports(), db.close()));
  const isFlushed = (file) => flushed.has(fs.statSync(path.join(dataDir, file)).ino);

  db.configure({ dataDir, setup: "create table notes (n int)" });
  await all();
  expect([".", "PG_VERSION", "base/1/PG_VERSION"].map(isFlushed)).toEqual([true, true, true]);
  flushed.clear();
  await runUnproved(() => add(1));
  expect(fs.readdirSync(path.join(dataDir, "pg_wal")).some((name) => isFlushed(`pg_wal/${name}`))).toBe(true);
});

test.each(["short", "long".repeat(50)])("those who want a folder at once take turns (%#)", async (name) => {
  const folder = path.join(dir, name);
  fs.mkdirSync(folder);
  const holders = [];
  let holding = 0;
  const hold = async () => {
    const release = await lock(folder, 300_000);
    holders.push(++holding);
    await new Promise((done) => setTimeout(done, 20));
    holding--;
    await release();
  };
  await Promise.all(Array.from({ length: 6 }, hold));
  expect([holders, fs.readdirSync(folder)]).toEqual([[1, 1, 1, 1, 1, 1], []]);
});
