import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import * as env from "../../runtime/layers/env.js";
import * as child from "../../runtime/layers/process.js";
import { runUnproved, smokeTest } from "../../runtime/testing/index.js";
import { outcome, reading } from "./support.js";

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "surety-process-")));
afterAll(() => fs.rmSync(dir, { recursive: true }));
for (const folder of ["work", "work-evil"]) fs.mkdirSync(`${dir}/${folder}`);
fs.symlinkSync(`${dir}/work-evil`, `${dir}/work/out`);
vi.stubEnv("APP_TOKEN", "secret");

describe("process", () => {
  const node = (script, ...args) => runUnproved(() => child.run(process.execPath, ["-e", script, ...args], dir));
  beforeEach(() => child.configure({}));

  test("arguments stay text, and the child sees only the configured environment", async () => {
    child.configure({ env: { LEVEL: "1" } });
    const script =
      "console.log(process.argv[1], process.cwd(), process.env.APP_TOKEN, process.env.LEVEL); process.exitCode = 3";
    expect(await node(script, "$(echo x); *")).toEqual({
      exitCode: 3,
      stdout: `$(echo x); * ${dir} undefined 1\n`,
      stderr: "",
    });
  });

  test("a child that runs too long or says too much fails", async () => {
    child.configure({ maxOutputBytes: 3 });
    await expect(node("console.log('long')")).rejects.toThrow("over maxOutputBytes");
    child.configure({ timeoutMs: 50 });
    await expect(node("setInterval(() => {}, 1000)")).rejects.toThrow("stopped after timeoutMs");
  });

  const sh = (script, options?) => runUnproved(() => child.run("sh", ["-c", script], dir, options));
  const pidIn = (file) => vi.waitUntil(() => fs.existsSync(file) && Number(fs.readFileSync(file, "utf8")), 60_000);
  const hasEnded = (pid) => {
    try {
      return /\) [ZX] /.test(fs.readFileSync(`/proc/${pid}/stat`, "latin1"));
    } catch {
      return true;
    }
  };
  const ends = (pid) => expect.poll(() => hasEnded(pid), { timeout: 20_000 }).toBe(true);

  test.each(["sleep 900", "setsid sleep 900", "timeout 900 sleep 900"])("a limit also stops %s", async (line) => {
    child.configure({ maxOutputBytes: 3 });
    await expect(sh(`${line} & echo $! > pid; sleep 0.2; echo long; wait`)).rejects.toThrow("was stopped");
    await ends(await pidIn(`${dir}/pid`));
  });

  test("a finished command does not wait for a child that holds its pipe, and leaves none", async () => {
    child.configure({ timeoutMs: 900_000 });
    const { exitCode, stdout } = await sh("sleep 900 & head -c 300000 /dev/zero; echo $! > pid; exit 2");
    expect([exitCode, stdout.length]).toEqual([2, 300_000]);
    await ends(await pidIn(`${dir}/pid`));
  });

  test.each(["SIGINT", "SIGTERM"])("%s ends the program and its command", async (signal) => {
    const script = `
      import * as child from "ts-surety/layers/process";
      import { runUnproved } from "ts-surety/testing";
      await runUnproved(() => child.run("sh", ["-c", "sleep 900 & echo $! > ${signal}; wait"], ${JSON.stringify(dir)}));`;
    const program = spawn(process.execPath, ["--input-type=module", "-e", script], { stdio: "inherit" });
    const pid = await pidIn(`${dir}/${signal}`);
    program.kill(signal);
    expect(await once(program, "exit")).toEqual([null, signal]);
    await ends(pid);
  });

  test("output that is not text is refused, or given as bytes", async () => {
    await expect(sh("printf '\\351'")).rejects.toThrow("sh exited with 0, but its stdout is not UTF-8");
    expect(await sh("printf '\\351'", { binary: true })).toEqual({ exitCode: 0, stdout: "6Q==", stderr: "" });
  });

  test("the folder cannot choose the program", async () => {
    fs.writeFileSync(`${dir}/echo`, "#!/bin/sh\necho impostor\n", { mode: 0o755 });
    child.configure({ env: { PATH: `.:${process.env.PATH}` } });
    expect((await runUnproved(() => child.run("echo", ["real"], dir))).stdout).toBe("real\n");
    expect(await outcome(() => child.run("./echo", [], dir))).toBe("requires");
  });

  test("a folder reached through a link is refused", async () => {
    expect(await outcome(() => child.run("echo", [], `${dir}/work/out`), child.onlyIn(`${dir}/work`))).toBe("argument");
  });

  test("every identifier resolves", async () => {
    const sample = (name, word) => (word === "command" ? [name, [], dir] : ["echo", [], `${dir}/${name}`]);
    expect(await smokeTest(child, { "process.run": sample })).toHaveLength(2);
  });

  const lines = child.onlyStartingWith([["echo", "a", "b"], ["ls"]]);
  test.each([
    [["echo", ["a", "b", "c"], dir], lines, "ok"],
    [["ls", ["a"], dir], lines, "ok"],
    [["echo", ["a"], dir], lines, "guarantee"],
    [["echo", ["a b"], dir], lines, "guarantee"],
    [["echo", [], dir], child.onlyCommands(["ls"]), "guarantee"],
    [["echo", [], `${dir}/work`], child.onlyIn(`${dir}/work`), "ok"],
    [["echo", [], `${dir}/work-evil`], child.onlyIn(`${dir}/work`), "guarantee"],
    [["echo", [], `${dir}/work/..`], child.onlyIn(`${dir}/work`), "requires"],
    [["echo", [], dir], child.atMost(0), "guarantee"],
  ])("contracts (%#)", async (args, contract, expected) => {
    expect(await reading(child.run, {}, () => child.run(...args), contract)).toBe(expected);
  });
});

describe("env", () => {
  test("a variable is read by its exact name", async () => {
    const names = ["APP_TOKEN", "APP_TOKEN\0x", "app_token", "toString"];
    expect(runUnproved(() => names.map((name) => env.readOptional(name)))).toEqual([
      "secret",
      undefined,
      undefined,
      undefined,
    ]);
    expect(runUnproved(() => env.read("APP_TOKEN"))).toBe("secret");
    expect(await smokeTest(env)).toEqual(["env.read: variable"]);
  });

  test.each([
    [env.only(["APP_TOKEN"]), env.only(["APP"])],
    [env.never(["APP"]), env.never(["APP_TOKEN"])],
    [env.never(["APP.TOKEN"]), env.never(["App_Token"])],
    [env.neverPrefixes(["."]), env.neverPrefixes(["app_"])],
    [env.onlyPrefixes(["APP_"]), env.onlyPrefixes(["DB_"])],
    [env.neverPrefixes(["DB_"]), env.neverPrefixes(["APP_"])],
  ])("contracts bound both effects (%#)", async (kept, broken) => {
    for (const read of [env.read, env.readOptional]) {
      expect([await outcome(() => read("APP_TOKEN"), kept), await outcome(() => read("APP_TOKEN"), broken)]).toEqual([
        "ok",
        "guarantee",
      ]);
    }
  });
});
