import "reflect-metadata";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { calls, guarantee } from "../../runtime/index.js";
import { encodeReceipt } from "../../runtime/receipt.js";
import { anEffect, receiptFor, stating, thrown } from "./support.js";

const send = anEffect((to) => to);
const once = stating(calls(send).count().atMost(1));
const notEve = stating(calls(send).every((to) => to !== "eve"));
const receipt = encodeReceipt(receiptFor([once, notEve], [send]));

describe.each([false, true])("with experimentalDecorators %s", (experimentalDecorators) => {
  const mark = (key) => (target, _context, descriptor) => {
    const method = descriptor?.value ?? target;
    Reflect.defineMetadata(key, true, method);
    method[key] = true;
  };
  const compile = (members) => {
    const compilerOptions = { target: "es2022", experimentalDecorators };
    const { outputText } = ts.transpileModule(`class Job { own = "bob"; ${members} }`, { compilerOptions });
    const scope = { guarantee, send, once, notEve, receipt, mark };
    return new Function(...Object.keys(scope), `${outputText}; return Job`)(...Object.values(scope));
  };

  test("a stack is one entry that keeps name, length, this and metadata", () => {
    const Job = compile(`
      @mark("above") @guarantee(once, receipt) @mark("between") @guarantee(notEve) @mark("below")
      run(list, _unused) { return [this.own, ...list.map((to) => send(to))]; }`);
    const { run } = Job.prototype;
    expect(new Job().run(["ann"])).toEqual(["bob", "ann"]);
    expect(thrown(() => new Job().run(["eve"])).code).toBe("guarantee");
    expect(thrown(() => new Job().run(["a", "b"])).code).toBe("guarantee");
    expect([run.name, run.length, run.below]).toEqual(["run", 2, true]);
    expect(Reflect.getOwnMetadataKeys(run).sort()).toEqual(["above", "below", "between"]);
  });

  test("a static async method rejects instead of throwing", async () => {
    const Job = compile(`
      @guarantee(once, notEve, receipt) static async proved() { return [this.name, send("ann")]; }
      @guarantee(once) static async unproved() {}`);
    expect(await Job.proved()).toEqual(["Job", "ann"]);
    await expect(Job.unproved()).rejects.toMatchObject({ code: "no-receipt" });
  });

  test("a stack that lost a guarantee has a bad receipt", () => {
    expect(thrown(compile("@guarantee(once, receipt) static run() {}").run).code).toBe("bad-receipt");
  });

  test.each(["field = () => {};", "get value() { return 1; }"])("it does not go on %s", (member) => {
    expect(() => compile(`@guarantee(once) ${member}`)).toThrow("@guarantee goes on a method");
  });
});
