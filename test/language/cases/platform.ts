// What the platform holds, and what a built-in has besides its methods.
import { EOL } from "node:os";
import path from "node:path";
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
