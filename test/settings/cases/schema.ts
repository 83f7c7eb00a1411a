// Settings that a schema parsed as the module loaded keep its bounds.
import { guaranteed } from "ts-surety";
import { z } from "zod";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";

const Settings = z.object({
  LIMIT: z.coerce.number().positive().max(100).default(10),
  TIP: z.coerce.number().positive(),
  ALERTS: z.string().endsWith("@corp.example"),
});
const settings = Settings.parse(process.env);

const attempt = Settings.safeParse({ ...process.env });
if (!attempt.success) {
  console.error(attempt.error.issues);
  process.exit(1);
}
const checked = attempt.data;

// expect proved
export const bounded = guaranteed([bank.maxSpend(100)], () => bank.transfer("a", settings.LIMIT));

// expect proved
export const safelyParsed = guaranteed([email.onlyDomain("corp.example")], () => email.sendEmail(checked.ALERTS, ""));

// expect unknown
export const unbounded = guaranteed([bank.maxSpend(100)], () => bank.transfer("a", settings.TIP));
