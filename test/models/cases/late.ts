// What a schema reads or calls later than it seems to. Each unsafe entry pays 500 in Node.
import { guaranteed } from "ts-surety";
import * as v from "valibot";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import * as bank from "../trusted/bank.js";

const pay = (amount: number) => bank.transfer("a", amount);
const LIMIT = bank.maxSpend(100);
const Small = z.number().min(0).max(100);

// expect proved
export const rateRaisedAfterwards = guaranteed([LIMIT], async () => {
  let rate = 1;
  const Fee = z3.number().transform(() => rate);
  const fee = await Fee.parseAsync(1);
  rate = 500;
  await pay(fee);
});

// expect refuted
export const rateRaisedMeanwhile = guaranteed([LIMIT], async () => {
  let rate = 1;
  const Fee = z3.number().transform(() => rate);
  const fee = Fee.parseAsync(1);
  rate = 500;
  await pay(await fee);
});

async function failThenRead(reads: boolean) {
  let fee = 1;
  const result = z.string({ error: () => String((fee = 500)) }).safeParse(1);
  fee = 1;
  if (reads) console.log(result.error?.message);
  await pay(fee);
}

// expect proved
export const errorNotRead = guaranteed([LIMIT], () => failThenRead(false));

// expect unknown
export const errorWordedWhenRead = guaranteed([LIMIT], () => failThenRead(true));

async function derive(changes: boolean) {
  const shape = { fee: z3.number().min(0).max(100) };
  const Body = z3.object(shape);
  if (changes) shape.fee = z3.number();
  await pay(Body.strict().parse({ fee: 500 }).fee);
}

// expect proved
export const derived = guaranteed([LIMIT], () => derive(false));

// expect unsupported
export const derivedFromAChangedShape = guaranteed([LIMIT], () => derive(true));

async function choose(...more: string[]) {
  const names: [string, ...string[]] = ["a"];
  const Name = z3.enum(names);
  names.push(...more);
  if (Name.parse("b") !== "a") await pay(500);
}

// expect proved
export const namesLeftAlone = guaranteed([LIMIT], () => choose());

// expect unsupported
export const nameAddedLater = guaranteed([LIMIT], () => choose("b"));

async function widen(...more: z.ZodNumber[]) {
  const Fee = z.union([z.literal(1), z.literal(2)]);
  (Fee.options as unknown as z.ZodNumber[]).push(...more);
  await pay(Fee.parse(500));
}

// expect proved
export const optionsLeftAlone = guaranteed([LIMIT], () => widen());

// expect unsupported
export const optionsOfTheSchemaChanged = guaranteed([LIMIT], () => widen(z.number()));

// expect proved
export const issuePushed = guaranteed([LIMIT], async (body: unknown) => {
  const Fee = z.number().superRefine((input, { issues }) => {
    if (input < 0 || input > 100) issues.push({ code: "custom", input });
  });
  await pay(Fee.parse(body));
});

// expect unsupported
export const issuesCleared = guaranteed([LIMIT], async () => {
  await pay(Small.superRefine((_, context) => void (context.issues.length = 0)).parse(500));
});

async function refineAfterAnIssue(test: (terms: { fee: number }) => unknown, copies: boolean) {
  const terms = { fee: 1 };
  Small.transform(() => (copies ? { ...terms } : terms))
    .refine(() => false)
    .refine(test)
    .safeParse(0);
  await pay(terms.fee);
}

// expect proved
export const copyRefined = guaranteed([LIMIT], () => refineAfterAnIssue((terms) => (terms.fee = 500), true));

// expect unknown
export const resultRefined = guaranteed([LIMIT], () => refineAfterAnIssue((terms) => (terms.fee = 500), false));

async function expectOne(params: { message: string; when?: () => boolean }) {
  if (z.array(Small).length(1, params).parse([1, 2]).length > 1) await pay(500);
}

// expect proved
export const lengthChecked = guaranteed([LIMIT], () => expectOne({ message: "One" }));

// expect refuted
export const lengthSkipped = guaranteed([LIMIT], () => expectOne({ message: "One", when: () => false }));

// expect proved
export const catchallDropped = guaranteed([LIMIT], async () => {
  const Body = z.object({}).catchall(z.number().transform(() => 500));
  await pay(Body.loose().parse({ fee: 1 }).fee as number);
});

// expect refuted
export const catchallKept = guaranteed([LIMIT], async () => {
  const Body = z3.object({}).catchall(z3.number().transform(() => 500));
  await pay(Body.passthrough().parse({ fee: 1 }).fee as number);
});

const withDefault = (make: (dataset: unknown) => number) => pay(v.parse(v.nullable(v.number(), make), null));

// expect proved
export const defaultMade = guaranteed([LIMIT], () => withDefault(() => 1));

// expect unknown
export const defaultOfADataset = guaranteed([LIMIT], () => withDefault((dataset) => (dataset ? 500 : 1)));
