import { guaranteed } from "ts-surety";
import { z, ZodError } from "zod";
import * as z3 from "zod/v3";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";
import * as release from "../trusted/release.js";

const Amount = z.number().int().positive().max(500);
const Refund = z.object({ payee: z.string().trim().min(1), amount: Amount, note: z.string().max(80).optional() });

// expect proved
export const bounded = guaranteed([bank.maxSpend(500), bank.wholeAmounts()], async (body: unknown) => {
  const { payee, amount } = Refund.parse(body);
  await bank.transfer(payee, amount);
});

// expect refuted
export const lowerLimit = guaranteed([bank.maxSpend(499)], async (body: { payee: string; amount: number }) => {
  const { payee, amount } = Refund.parse(body);
  await bank.transfer(payee, amount);
});

// expect refuted
export const transformed = guaranteed([bank.maxSpend(500)], async (amount: number) => {
  await bank.transfer("a", Amount.transform((euros) => euros * 100).parse(amount));
});

// expect proved
export const derived = guaranteed([bank.maxSpend(100)], async (body: unknown) => {
  const Tip = Refund.omit({ note: true })
    .extend({ amount: Amount.lte(100) })
    .partial({ amount: true })
    .strict();
  try {
    const { payee, amount = 5 } = await Tip.parseAsync(body);
    await bank.transfer(payee, amount);
  } catch (error) {
    if (error instanceof ZodError)
      return { issues: error.issues.map(({ path }) => path.join(".")), all: z.flattenError(error) };
    throw error;
  }
});

const TEAMS = ["payments", "search"] as const;
const Alert = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("page"), team: z.enum(TEAMS) }),
  z.object({ kind: z.literal("note"), team: z.string(), tags: z.array(z.string()).default([]) }),
]);

// expect proved
export const enumerated = guaranteed([release.onlyTeams(["payments", "search"])], async (body: unknown) => {
  const parsed = Alert.safeParse(body);
  if (!parsed.success) return parsed.error.flatten();
  if (parsed.data.kind === "page") await release.pageOnCall(parsed.data.team);
  else parsed.data.tags.push("seen");
});

// expect refuted
export const otherBranch = guaranteed(
  [release.onlyTeams(["payments", "search"])],
  async (body: { kind: string; team: string }) => release.pageOnCall(Alert.parse(body).team),
);

enum Team {
  Payments = "payments",
  Search = "search",
}

// expect proved
export const nativeEnum = guaranteed([release.onlyTeams(["payments", "search"])], (team: unknown) =>
  release.pageOnCall(z.enum(Team).parse(team)),
);

const Guests = z.array(z.email().refine((address) => address.endsWith("@corp.example"), "not one of us")).max(20);

// expect proved
export const refined = guaranteed([email.atMost(20), email.onlyDomain("corp.example")], async (body: unknown) => {
  for (const guest of Guests.parse(body)) await email.sendEmail(guest, "Welcome");
});

const Batch = z.object({ items: z.array(Refund).min(1).max(10) }).passthrough();

// expect proved
export const eachItem = guaranteed([bank.maxSpend(5000), bank.wholeAmounts()], async (body: unknown) => {
  for (const { payee, amount } of Batch.parse(body).items) await bank.transfer(payee, amount);
});

const Checked = z.object({ amount: z.number() }).superRefine(({ amount }, context) => {
  if (amount < 0 || amount > 50) context.addIssue({ code: "custom", message: "out of range" });
});

// expect proved
export const superRefined = guaranteed([bank.maxSpend(50)], (body: unknown) =>
  bank.transfer("a", Checked.parse(body).amount),
);

// A refinement also runs on a value that has failed the check before it.
// expect unknown
export const afterFailure = guaranteed([bank.maxSpend(500)], (amount: number) => {
  Amount.refine((value) => bank.transfer("a", value)).safeParse(amount);
});

// Version 4 does not check a default, and version 3 does.
// expect refuted
export const uncheckedDefault = guaranteed([bank.maxSpend(500)], (amount?: number) =>
  bank.transfer("a", Amount.default(900).parse(amount)),
);

// expect proved
export const checkedDefault = guaranteed([bank.maxSpend(500)], (amount?: number) =>
  bank.transfer("a", z3.number().min(0).max(500).default(900).parse(amount)),
);

// expect refuted
export const caught = guaranteed([bank.maxSpend(500)], (amount: number) =>
  bank.transfer("a", Amount.catch(900).parse(amount)),
);

// expect refuted
export const codePoints = guaranteed([email.bodyAtMost(4)], (text: string) =>
  email.sendEmail("ops@corp.example", z.string().max(4).parse(text)),
);

// expect proved
export const codeUnits = guaranteed([email.bodyAtMost(4)], (text: unknown) =>
  email.sendEmail("ops@corp.example", z3.string().max(4).parse(text)),
);

const env = z
  .object({
    MAX_TIP: z.coerce.number().int().min(0).max(20).default(5),
    ORIGINS: z.string().transform((list) => list.split(",")),
    MODE: z.enum(["live", "test"]).optional(),
  })
  .parse(process.env);

// expect proved
export const configured = guaranteed([bank.maxSpend(20)], (payee: string) => bank.transfer(payee, env.MAX_TIP));

const Tampered = z.object({ amount: Amount });
Tampered.shape.amount = z.number();

// expect unsupported
export const tampered = guaranteed([bank.maxSpend(500)], (body: unknown) =>
  bank.transfer("a", Tampered.parse(body).amount),
);

// expect unsupported
export const unlistedMethod = guaranteed([email.none()], async (text: string) => {
  z.string().normalize().parse(text);
  await email.sendEmail("ops@corp.example", text);
});

declare function validate(schema: unknown): void;
validate(Refund);
