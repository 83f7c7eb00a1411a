// Where a model of a built-in could differ from Node. The comment above an entry gives a real run.
// "Refused" means that the monitor stopped the email to EVE, as `guarantee`.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const BOSS = "boss@corp.example";
const EVE = "eve@evil.example";

function throws(action: () => unknown): boolean {
  try {
    action();
    return false;
  } catch {
    return true;
  }
}

// A member that the model does not list is taken to be missing, so the call "always throws" and what follows is dead.

// hashCopy() writes hashCopy.txt.
// expect unsupported
export const hashCopy = guaranteed([email.none()], () => {
  createHash("sha256").copy();
  writeFileSync("hashCopy.txt", "x");
});

// formatterToString() writes formatterToString.txt.
// expect unsupported
export const formatterToString = guaranteed([email.none()], () => {
  new Intl.NumberFormat("en").toString();
  writeFileSync("formatterToString.txt", "x");
});

// hashHasNoMethod() is refused.
// expect unknown
export const hashHasNoMethod = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(typeof createHash("sha256").end === "function" ? EVE : BOSS, "hi");
});

// A Buffer parameter is taken for a bare Uint8Array.

// bufferParameterThenWrite(Buffer.from("a")) writes bufferParameterThenWrite.txt.
// expect unsupported
export const bufferParameterThenWrite = guaranteed([email.none()], (body: Buffer) => {
  body.readUInt8(0);
  writeFileSync("bufferParameterThenWrite.txt", "x");
});

// Views of one ArrayBuffer are taken to be apart.

// viewOfParameter(new Uint8Array([1])) is refused.
// expect unsupported
export const viewOfParameter = guaranteed([email.only([BOSS])], async (bytes: Uint8Array) => {
  if (bytes[0] !== 1) return;
  new Uint8Array(bytes.buffer).fill(9);
  await sendEmail(bytes[0] === 1 ? BOSS : EVE, "hi");
});

// bufferPool() writes bufferPool.txt: small Buffers share one pool, so clearing `first` clears `second`.
// expect unsupported
export const bufferPool = guaranteed([email.none()], () => {
  const first = Buffer.from("a");
  const second = Buffer.from("b");
  if (second[0] !== 98) return;
  new Uint8Array(first.buffer).fill(0);
  if (second[0] !== 98) writeFileSync("bufferPool.txt", "x");
});

// Node throws where the model does not.

// consoleThrowsOnBigint() is refused.
// expect unknown
export const consoleThrowsOnBigint = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(throws(() => console.log("%j", { id: 1n })) ? EVE : BOSS, "hi");
});

// pushPastTheLongestArray() is refused.
// expect refuted
export const pushPastTheLongestArray = guaranteed([email.only([BOSS])], async () => {
  const items: number[] = [];
  items.length = 2 ** 32 - 1;
  await sendEmail(throws(() => items.push(1)) ? EVE : BOSS, "hi");
});

// sortOfSymbols() is refused.
// expect refuted
export const sortOfSymbols = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(throws(() => [Symbol.iterator, Symbol.iterator, undefined].sort()) ? EVE : BOSS, "hi");
});

// applyWithoutList() is refused.
// expect unknown
export const applyWithoutList = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(throws(() => Reflect.apply(() => 1, undefined, undefined as any)) ? EVE : BOSS, "hi");
});

// timerWithBigintDelay() is refused.
// expect unknown
export const timerWithBigintDelay = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(throws(() => setTimeout(() => {}, 1n as any)) ? EVE : BOSS, "hi");
});

// lastIndexIsConverted("a") is refused.
// expect unknown
export const lastIndexIsConverted = guaranteed([email.only([BOSS])], async (text: string) => {
  const pattern = /a/g;
  pattern.lastIndex = 1n as any;
  await sendEmail(throws(() => pattern.test(text)) ? EVE : BOSS, "hi");
});

// The model throws where Node does not.

// includesOnEmptyArray() is refused: an empty array never converts the position. `indexOf` and `lastIndexOf` are alike.
// expect refuted
export const includesOnEmptyArray = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(throws(() => ([] as number[]).includes(1, 1n as any)) ? BOSS : EVE, "hi");
});

// unusedFiller("abc") is refused: a filler that is not needed is not converted.
// expect refuted
export const unusedFiller = guaranteed([email.only([BOSS])], async (text: string) => {
  await sendEmail(throws(() => text.padStart(1, Symbol.iterator as any)) ? BOSS : EVE, "hi");
});

// The model gives another value.

// withCopiesAfterItsIndex() is refused.
// expect unknown
export const withCopiesAfterItsIndex = guaranteed([email.only([BOSS])], async () => {
  const people = [BOSS, BOSS];
  const index: any = { valueOf: () => ((people[1] = EVE), 0) };
  await sendEmail(people.with(index, BOSS)[1]!, "hi");
});

// templateStringsAreOneObject() is refused.
// expect unknown
export const templateStringsAreOneObject = guaranteed([email.only([BOSS])], async () => {
  const tag = (strings: TemplateStringsArray) => strings;
  const make = () => tag`a`;
  await sendEmail(make() === make() ? EVE : BOSS, "hi");
});

// valueOfBoxes() is refused.
// expect unknown
export const valueOfBoxes = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(typeof Object.prototype.valueOf.call(1) === "object" ? EVE : BOSS, "hi");
});

// arrayPrototypeIsAnArray() is refused.
// expect unknown
export const arrayPrototypeIsAnArray = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(Array.isArray(Array.prototype) ? EVE : BOSS, "hi");
});

// timerOwnKeys() is refused.
// expect unknown
export const timerOwnKeys = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(Object.keys(setTimeout(() => {}, 1)).includes("ref") ? BOSS : EVE, "hi");
});
