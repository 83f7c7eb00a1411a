// What the approval server accepts. Whoever submits may be the very model whose program is under review.
import * as v from "valibot";
import type { Datum, Outcome, Review } from "../types.js";
import type { LoggedCall } from "./request.js";

const text = v.string();
const texts = v.array(text);
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const datum = v.custom<Datum>(() => true);

export const ReviewSchema: v.GenericSchema<Review> = v.strictObject({
  version: v.literal(1),
  entry: text,
  guarantees: v.array(v.strictObject({ text, says: text, derived: text, intentOnly: texts })),
  effects: v.array(
    v.strictObject({
      name: text,
      coverage: v.picklist(["full", "partial", "none"]),
      free: v.optional(v.strictObject({ arguments: texts, calls: v.boolean() })),
      benign: v.boolean(),
      sites: v.array(v.strictObject({ file: text, start: count, length: count, line: count, column: count })),
    }),
  ),
  warnings: v.array(
    v.strictObject({ kind: v.picklist(["idle", "unconstrained", "recommended", "trivial"]), message: text }),
  ),
  assumptions: texts,
  files: v.pipe(v.array(v.strictObject({ name: text, text })), v.nonEmpty()),
  digests: v.strictObject({ program: text, layers: text, guarantees: text }),
});

export const DecisionSchema = v.object({
  decision: v.picklist(["approved", "rejected", "more"]),
  note: v.optional(v.pipe(text, v.maxLength(10_000, "A note can have 10,000 characters. Shorten it."))),
});

export const UseSchema = v.object({ digest: text });

const outcome = v.picklist(["returned", "threw", "refused", "pending"]);
const call = { effect: text, args: v.array(datum), outcome };

export const CallsSchema: v.GenericSchema<LoggedCall[]> = v.array(
  v.union([v.strictObject({ index: count, ...call }), v.strictObject({ index: count, outcome })]),
);

export const PageSchema = v.object({
  text: v.optional(v.pipe(text, v.trim(), v.maxLength(1000, "Search for at most 1,000 characters."))),
  before: v.optional(v.pipe(text, v.digits(), v.transform(Number))),
});

/** The program's console and result are the caller's business, and are left out. */
export const OutcomeSchema: v.GenericSchema<Pick<Outcome, "status" | "error" | "effects">> = v.object({
  status: v.picklist(["ran", "failed", "not-approved"]),
  error: v.optional(v.object({ code: text, message: text })),
  effects: v.array(v.object(call)),
});
