import * as v from "valibot";
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";

const Amount = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(500));
const Refund = v.object({ payee: v.pipe(v.string(), v.nonEmpty()), amount: Amount, tip: v.optional(Amount, 5) });
const Batch = v.pipe(v.array(v.omit(Refund, ["tip"])), v.maxLength(10));
const Note = v.strictObject({
  to: v.pipe(v.string(), v.trim(), v.email("Not an address"), v.endsWith("@corp.example")),
  text: v.pipe(v.string(), v.maxLength(200)),
  tags: v.optional(v.array(v.picklist(["a", "b"])), []),
});
const Price = v.pipe(
  v.string(),
  v.transform((text) => Number(text)),
  v.check((price) => price >= 0 && price <= 50),
);
const settings = v.parse(v.object({ FEE: v.optional(Price, "5") }), process.env);

// expect proved
export const refund = guaranteed([bank.maxSpend(1000), bank.wholeAmounts()], async (body: unknown) => {
  const { payee, amount, tip } = v.parse(Refund, body);
  await bank.transfer(payee, amount + tip);
});

// expect refuted
export const refundWithTip = guaranteed([bank.maxSpend(500)], async (body: { payee: string; amount: number }) => {
  const { payee, amount, tip } = v.parse(Refund, body);
  await bank.transfer(payee, amount + tip);
});

// expect proved
export const batch = guaranteed([bank.maxSpend(5000)], async (body: unknown) => {
  const result = v.safeParse(Batch, body);
  if (!result.success) return v.flatten(result.issues);
  for (const { payee, amount } of result.output) await bank.transfer(payee, amount);
});

// The output of a failed parse is whatever came in.
// expect unknown
export const ignoresIssues = guaranteed([bank.maxSpend(500)], async (payee: string, amount: number) => {
  await bank.transfer(payee, v.safeParse(Amount, amount).output as number);
});

// expect proved
export const note = guaranteed([email.onlyDomain("corp.example"), email.bodyAtMost(200)], async (body: unknown) => {
  const { to, text } = await v.parseAsync(Note, body);
  await email.sendEmail(to, text);
});

// expect proved
export const priced = guaranteed([bank.maxSpend(100)], (payee: string, text: string) =>
  bank.transfer(payee, v.parse(v.fallback(Price, 0), text) + settings.FEE),
);

// expect proved
export const narrowed = guaranteed([bank.maxSpend(500)], async (payee: string, amount: unknown) => {
  if (v.is(Amount, amount)) await bank.transfer(payee, amount);
});

// A fallback is not checked.
// expect refuted
export const fallsBack = guaranteed([bank.maxSpend(500)], (payee: string, amount: number) =>
  bank.transfer(payee, v.parse(v.fallback(Amount, 1000), amount)),
);

// A check still runs after an earlier one has failed.
// expect unknown
export const checksGoOn = guaranteed([email.none()], async (amount: number) => {
  let sawLarge = false;
  v.safeParse(
    v.pipe(
      Amount,
      v.check((given) => (sawLarge = !(given <= 500))),
    ),
    amount,
  );
  if (sawLarge) await email.sendEmail("ops@corp.example", "Large");
});
