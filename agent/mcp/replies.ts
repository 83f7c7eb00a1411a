// Results as replies of a bounded size. What is cut says so, and the count of effects is never what goes.
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { showDatum } from "../../runtime/datum.js";
import { plural } from "../../transformer/report/catalogue.js";
import { clip, explain } from "../text.js";
import type { Datum, ProofResult, RunResult } from "../types.js";

type Result = ProofResult | RunResult;

/** How a tool's work ended. */
export interface Ending {
  reply: CallToolResult;
  /** All that there is to say, of which the reply may hold only a part. */
  text: string;
  /** In a line. */
  summary: string;
}

const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

export const textReply = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

/** Halves what `make` may use until its reply fits. */
function fitted(bytes: number, make: (room: number) => CallToolResult): CallToolResult {
  for (let room = bytes; ; room >>= 1) {
    const reply = make(room);
    if (sizeOf(reply) <= bytes || room === 0) return reply;
  }
}

/** As much of a text as fits, from a character on. */
export function pageOf(text: string, from: number, handle: string, bytes: number): CallToolResult {
  return fitted(bytes, (room) => {
    const splitsPair = (text.codePointAt(from + room - 1) ?? 0) > 0xffff;
    const next = from + room - Number(splitsPair);
    const { content } = textReply(text.slice(from, next));
    if (next >= text.length) return { content };
    const more = `${text.length - next} characters follow. Call result with ${JSON.stringify({ handle, from: next })}.`;
    return { content: [...content, { type: "text", text: more }] };
  });
}

export function endingOfText(text: string, isError: boolean, handle: string, bytes: number): Ending {
  return { reply: { ...pageOf(text, 0, handle, bytes), isError }, text, summary: clip(text, 200) };
}

export function endingOf(result: Result, handle: string, bytes: number): Ending {
  const isError = "status" in result ? result.status !== "ran" : result.verdict !== "proved";
  // The review would only repeat the program.
  const replyOf = (text: string, { review, ...data }: Result, more?: object): CallToolResult => ({
    ...textReply(text),
    structuredContent: { ...data, ...more },
    isError,
  });
  const [text, summary] = [explain(result), summaryOf(result)];
  const whole = replyOf(text, result);
  if (sizeOf(whole) <= bytes) return { reply: whole, text, summary };

  const notice = `This reply is abridged. To read all of it, call result with ${JSON.stringify({ handle, from: 0 })}.`;
  const reply = fitted(bytes, (room) => {
    const short = abridged(result, room);
    const more = {
      handle,
      abridged: true,
      ...("status" in result && { made: Object.fromEntries(first(madeBy(result), room)) }),
    };
    return replyOf(`${summary}\n${notice}\n\n${clip(explain(short), 8 * room)}`, short, more);
  });
  return { reply, text, summary };
}

/** The number of calls of each effect, without those that were refused. */
function madeBy({ effects }: RunResult): [string, number][] {
  const counts = new Map<string, number>();
  for (const { effect, outcome } of effects)
    if (outcome !== "refused") counts.set(effect, (counts.get(effect) ?? 0) + 1);
  return [...counts];
}

function summaryOf(result: Result): string {
  if (!("status" in result)) return `Verdict: ${result.verdict}.`;
  const made = madeBy(result);
  const total = made.reduce((sum, [, count]) => sum + count, 0);
  const each = clip(made.map(([effect, count]) => `${count} of ${effect}`).join(", "), 200);
  const ending = result.error ? `${result.status} (${result.error.code})` : result.status;
  return `Status: ${ending}. ${plural(total, "effect")} made${each && `: ${each}`}.`;
}

/** Each part gets about `room` bytes, so that no part crowds out another. */
function abridged(result: Result, room: number): Result {
  const problems = result.problems.map(({ message, details, counterexample, ...place }) => ({
    ...place,
    message: clip(message, room >> 3),
    details: first(details, room >> 2),
    ...(counterexample && sizeOf(counterexample) <= room >> 2 && { counterexample }),
  }));
  const proof = { ...result, problems: first(problems, room) };
  if (!("status" in result)) return proof;
  const { effects, output, error, approval } = result;
  const calls = effects.map((call) => ({ ...call, args: call.args.map((arg) => briefly(arg, room >> 6)) }));
  return {
    ...proof,
    effects: first(calls, room),
    output: first(
      output.map((text) => clip(text, room >> 4)),
      room >> 1,
    ),
    ...(result.result !== undefined && { result: briefly(result.result, room) }),
    ...(error && { error: { ...error, message: clip(error.message, room >> 2) } }),
    ...(approval?.note && { approval: { ...approval, note: clip(approval.note, room) } }),
  };
}

function briefly(datum: Datum, room: number): Datum {
  return sizeOf(datum) <= room ? datum : { $: "opaque", text: clip(showDatum(datum), room) };
}

function first<T>(items: T[], room: number): T[] {
  const end = items.findIndex((item) => (room -= sizeOf(item) + 1) < 0);
  return end === -1 ? items : items.slice(0, end);
}
