import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { check, scaffold } from "../conformance/run.mjs";
import { expectCorpusToPass } from "../corpus.js";

test("information is followed through the language, the built-ins and the layers", () => {
  expectCorpusToPass("test/flows");
});

test("information is followed through other runs, and through code that is not read", () => {
  expectCorpusToPass("test/flows/outside");
});

test("the flows layer holds the other bundled layers to its contracts", () => {
  expectCorpusToPass("test/flows/bundled");
});

const IMPORTS = `
  import { guaranteed } from "ts-surety";
  import { send } from "./trusted/mail.js";
  import * as rules from "./trusted/rules.js";
  import { read } from "./trusted/vault.js";`;

const SENDER = `${IMPORTS}
  let footer = "";
  export const setFooter = (text: string) => void (footer = text);
  export const sends = guaranteed([rules.noSecretInMail()], (to: string) => send(to, footer));`;

const keeperOf = (name: string): string => `${IMPORTS}
  import { setFooter } from "./sender.js";
  export const keeps = guaranteed([rules.noSecretLogged()], async () => setFooter(await read("${name}")));`;

test("a cached proof does not outlive a change to another entry", () => {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "flows-"));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  fs.cpSync("test/flows/trusted", path.join(dir, "trusted"), { recursive: true });
  fs.writeFileSync(path.join(dir, "sender.ts"), SENDER);
  scaffold(dir, ["."]);
  const verdictWith = (name: string): string => {
    fs.writeFileSync(path.join(dir, "keeper.ts"), keeperOf(name));
    return check(dir).entries.find((entry) => entry.name === "sends").verdict;
  };
  expect(verdictWith("region")).toBe("proved");
  expect(verdictWith("stripe")).toBe("unknown");
});
