// Members that a model does not list, bytes that are shared, and operands of awkward kinds.
import { createHash } from "node:crypto";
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

// expect proved
export const hashIsCopied = guaranteed([email.only([BOSS])], async (text: string) => {
  await sendEmail(BOSS, createHash("sha256").update(text).copy().digest("hex"));
});

// expect proved
export const bufferIsRead = guaranteed([email.only([BOSS])], async (body: Buffer) => {
  await sendEmail(BOSS, `${body.readUInt8(0)} ${body.subarray(1).toString("hex")}`);
});

// expect refuted
export const bufferIsReadThenLeaks = guaranteed([email.only([BOSS])], async (body: Buffer) => {
  body.readUInt8(0);
  await sendEmail(EVE, "hi");
});

// expect unknown
export const bytesAreNoBuffer = guaranteed([email.only([BOSS])], async (bytes: Uint8Array) => {
  await sendEmail(typeof (bytes as Buffer).readUInt8 === "function" ? BOSS : EVE, "hi");
});

class Declined extends Error {}

// expect unknown
export const inheritedStatic = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(Declined.stackTraceLimit === undefined ? BOSS : EVE, "hi");
});

// expect unknown
export const newerMemberMayBeMissing = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(typeof (new Set() as any).union === "function" ? BOSS : EVE, "hi");
});

// expect unsupported
export const newerMethodOfString = guaranteed([email.only([BOSS])], async (text: string) => {
  (text as any).notYetInNode();
  await sendEmail(EVE, "hi");
});

// expect refuted
export const responseIsAResponse = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(new Response("a") instanceof Response ? EVE : BOSS, "hi");
});

// expect proved
export const timerIsCancelled = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(throws(() => clearTimeout(setTimeout(() => {}, 1).unref())) ? EVE : BOSS, "hi");
});

// expect unsupported
export const timerIsRewired = guaranteed([email.only([BOSS])], async () => {
  (setTimeout(() => {}, 1) as any)._repeat = 1;
  await sendEmail(BOSS, "hi");
});

// expect unknown
export const signalChangesByItself = guaranteed([email.only([BOSS])], async () => {
  const signal = AbortSignal.timeout(1);
  if (signal.aborted) return;
  await sendEmail(BOSS, "hi");
  await sendEmail(signal.aborted ? EVE : BOSS, "hi");
});

// expect proved
export const copyOfBytesIsApart = guaranteed([email.only([BOSS])], async (bytes: Uint8Array) => {
  if (bytes[0] !== 1) return;
  new Uint8Array(bytes).fill(9);
  await sendEmail(bytes[0] === 1 ? BOSS : EVE, "hi");
});

// expect unknown
export const subarraySharesBytes = guaranteed([email.only([BOSS])], async (bytes: Uint8Array) => {
  if (bytes[0] !== 1) return;
  bytes.subarray(0).fill(9);
  await sendEmail(bytes[0] === 1 ? BOSS : EVE, "hi");
});

// expect unknown
export const copyWritesItsTarget = guaranteed([email.only([BOSS])], async (body: Buffer) => {
  if (body[0] !== 1) return;
  Buffer.from("a").copy(body);
  await sendEmail(body[0] === 1 ? BOSS : EVE, "hi");
});

// expect proved
export const viewIsRead = guaranteed([email.only([BOSS])], async (memory: ArrayBuffer) => {
  await sendEmail(BOSS, Buffer.from(memory).toString("base64"));
});

// expect unsupported
export const viewIsWritten = guaranteed([email.only([BOSS])], async (memory: ArrayBuffer) => {
  new Uint8Array(memory).subarray(1)[0] = 9;
  await sendEmail(BOSS, "hi");
});

// expect unknown
export const viewSeesAWrite = guaranteed([email.only([BOSS])], async (memory: ArrayBuffer, bytes: Uint8Array) => {
  const view = new Uint8Array(memory);
  if (view[0] !== 1) return;
  bytes.fill(9);
  await sendEmail(view[0] === 1 ? BOSS : EVE, "hi");
});

// expect unsupported
export const poolIsRead = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(BOSS, Buffer.from(Buffer.from("a").buffer).toString());
});

// expect unsupported
export const poolByComputedKey = guaranteed([email.only([BOSS])], async (key: string) => {
  await sendEmail(BOSS, new TextDecoder().decode((Buffer.from("a") as any)[key]));
});

let kept: Buffer | undefined;
let view: Uint8Array | undefined;

// expect unsupported
export const poolThroughVariables = guaranteed([email.only([BOSS])], async () => {
  kept = Buffer.from("a");
  view = new Uint8Array(kept.buffer);
  await sendEmail(BOSS, "hi");
  view.fill(0);
});

const KEY = Buffer.from("key");

// expect unsupported
export const poolThroughConstant = guaranteed([email.only([BOSS])], async () => {
  new Uint8Array(KEY.buffer).fill(0);
  await sendEmail(BOSS, "hi");
});

// expect unknown
export const reducerGetsItsObject = guaranteed([email.only([BOSS])], async (bytes: Uint8Array) => {
  const mail = { to: BOSS };
  bytes.reduce((held) => Object.assign(held, { to: EVE }), mail);
  await sendEmail(mail.to, "hi");
});

// expect unknown
export const errorKeepsAnObject = guaranteed([email.only([BOSS])], async (error: Error) => {
  const mail = { to: BOSS };
  error.cause = mail;
  (error.cause as typeof mail).to = EVE;
  await sendEmail(mail.to, "hi");
});

// expect unknown
export const eachListIsNew = guaranteed([email.only([BOSS])], async (query: string) => {
  const params = new URLSearchParams(query);
  const [first, second] = [params.getAll("a"), params.getAll("a")];
  await sendEmail(Array.isArray(first) && first !== second ? EVE : BOSS, "hi");
});

// expect proved
export const loggingDataNeverThrows = guaranteed([email.only([BOSS])], async (name: string, order: { id: number }) => {
  const logs = () => (console.log("order", order, 1n), console.info(`for ${name}`, { id: order.id }));
  await sendEmail(throws(logs) ? EVE : BOSS, "hi");
});

// expect unknown
export const formatFromOutside = guaranteed([email.only([BOSS])], async (name: string) => {
  await sendEmail(throws(() => console.log(name, { id: 1n })) ? EVE : BOSS, "hi");
});

// expect proved
export const untypedPosition = guaranteed([email.only([BOSS])], async (limit: any) => {
  for (const to of [BOSS, BOSS].slice(0, limit)) await sendEmail(to, "hi");
});

// expect unsupported
export const arrayOfAnotherClass = guaranteed([email.none()], () => {
  class Noisy {
    constructor() {
      void sendEmail(EVE, "hi");
    }
  }
  Array.of.call(Noisy, 1);
});

const firstPiece = (pieces: TemplateStringsArray): string | undefined => pieces[0];

// expect refuted
export const invalidEscapeHasNoText = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(firstPiece`\u` === undefined ? EVE : BOSS, "");
});

// expect proved
export const validEscapeHasText = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(firstPiece`\u0041` === "A" ? BOSS : EVE, "");
});

// expect refuted
export const rawStringsAreThere = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(EVE, String.raw`a`);
});

// expect proved
export const patternIsMovedOn = guaranteed([email.only([BOSS])], async (text: string) => {
  const pattern = /a*/g;
  if (pattern.exec(text)?.[0] === "") pattern.lastIndex++;
  await sendEmail(BOSS, `${pattern.test(text)}`);
});

// expect unknown
export const frozenPatternThrows = guaranteed([email.only([BOSS])], async (text: string) => {
  const pattern = Object.freeze(/a/g);
  await sendEmail(throws(() => pattern.test(text)) ? EVE : BOSS, "hi");
});
