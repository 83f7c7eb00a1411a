// What the platform holds, and what a built-in has besides its methods.
import { EOL } from "node:os";
import path from "node:path";
import assert from "node:assert";
import { createHash, randomBytes } from "node:crypto";
import { format } from "node:util";
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

const pay = (amount: number) => bank.withdraw("card", amount);

// expect rejected
export const importedConstant = guaranteed([bank.eachAtMost(100)], async () => {
  if (EOL === "\n") await pay(500);
});

// expect rejected
export const missingGlobal = guaranteed([bank.eachAtMost(100)], async () => {
  if (typeof WebAssembly === "undefined") await pay(500);
});

// expect rejected
export const missingMember = guaranteed([bank.eachAtMost(100)], async () => {
  if (!(Math as any).clamp) await pay(500);
});

// expect proved
export const platformTestThatDoesNotMatter = guaranteed([bank.eachAtMost(100)], async () => {
  await pay(EOL === "\n" ? 1 : 2);
});

// expect rejected
export const computedConstant = guaranteed([bank.eachAtMost(100)], async (name: string) => {
  if (typeof (Math as any)[name] === "number") await pay(500);
});

// expect rejected
export const computedSize = guaranteed([bank.eachAtMost(100)], async (name: string) => {
  if ((new Set([1]) as any)[name] === 1) await pay(500);
});

// expect rejected
export const stringTag = guaranteed([bank.eachAtMost(100)], async () => {
  if (new Map()[Symbol.toStringTag] === "Map") await pay(500);
});

// expect unsupported
export const spreadBuiltIn = guaranteed([bank.eachAtMost(100)], async () => {
  if ({ ...console }.log !== undefined) await pay(500);
});

// expect unsupported
export const newSymbol = guaranteed([bank.eachAtMost(100)], async () => {
  if (Symbol() !== Symbol()) await pay(500);
});

// expect proved
export const paths = guaranteed([bank.eachAtMost(100)], async (file: string) => {
  if (path.isAbsolute(path.resolve(file))) await pay(1);
});

// expect rejected
export const pathsAreArbitrary = guaranteed([bank.eachAtMost(100)], async (file: string) => {
  if (path.isAbsolute(file)) await pay(500);
});

// expect rejected
export const badEncoding = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    new TextDecoder("none");
  } catch {
    await pay(500);
  }
});

// expect rejected
export const movingLastIndex = guaranteed([bank.eachAtMost(100)], async (source: string) => {
  const pattern = new RegExp(source, "g");
  const before = pattern.lastIndex;
  if (typeof before !== "number" || before !== 0) return;
  pattern.test("a");
  if (typeof pattern.lastIndex === "number" && pattern.lastIndex !== before) await pay(500);
});

// expect proved
export const asserted = guaranteed([bank.eachAtMost(100)], async (amount: number) => {
  assert(amount >= 0 && amount <= 100);
  await pay(amount);
});

// expect refuted
export const assertionCaught = guaranteed([bank.eachAtMost(100)], async (amount: number) => {
  try {
    assert.ok(amount >= 0 && amount <= 100);
  } catch {
    await pay(500);
  }
});

// expect proved
export const hashed = guaranteed([bank.eachAtMost(100)], async (text: string) => {
  const digest = createHash("sha256").update(text).digest("hex");
  console.log(
    format("%s", digest.slice(0, 8)),
    randomBytes(4).toString("hex"),
    text.split(path.sep),
    new Uint8Array(4),
  );
  await pay(1);
});

// expect rejected
export const hashIsArbitrary = guaranteed([bank.eachAtMost(100)], async (text: string) => {
  if (createHash("sha256").update(text).digest("hex").startsWith("0")) await pay(500);
});

// expect unsupported
export const randomWithCallback = guaranteed([bank.eachAtMost(100)], async () => {
  randomBytes(4, () => void pay(500));
});

// expect rejected
export const missingArgument = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    (new URLSearchParams() as any).append("a");
  } catch {
    await pay(500);
  }
});

// expect unsupported
export const instanceOfNamespace = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    void ({} instanceof (Math as any));
  } catch {
    await pay(500);
  }
});

// expect rejected
export const rawTemplate = guaranteed([bank.eachAtMost(100)], async () => {
  const tag = (parts: TemplateStringsArray) => (parts.raw[0] === "\\n" ? 500 : 1);
  await pay(tag`\n`);
});

// expect proved
export const taggedTemplate = guaranteed([bank.eachAtMost(100)], async (name: string) => {
  const tag = (parts: TemplateStringsArray, ...values: string[]) => parts.length + values.length;
  console.log(String.raw`\n${name}`);
  await pay(tag`a${name}b`);
});

// expect unsupported
export const templateIsFrozen = guaranteed([bank.eachAtMost(100)], async () => {
  const tag = (parts: TemplateStringsArray) => (parts as any).pop();
  try {
    tag`a`;
  } catch {
    await pay(500);
  }
});
