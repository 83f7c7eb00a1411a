// What the approval server accepts. Whoever submits may be the very model whose program is under review.
import * as v from "valibot";
import type { Datum, Outcome, Review } from "../types.js";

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
  note: v.optional(v.pipe(text, v.maxLength(10_000))),
});

export const UseSchema = v.object({ digest: text });

/** The program's console and result are the caller's business, and are left out. */
export const OutcomeSchema: v.GenericSchema<Pick<Outcome, "status" | "error" | "effects">> = v.object({
  status: v.picklist(["ran", "failed", "not-approved"]),
  error: v.optional(v.object({ code: text, message: text })),
  effects: v.array(
    v.object({ effect: text, args: v.array(datum), outcome: v.picklist(["returned", "threw", "refused", "pending"]) }),
  ),
});
