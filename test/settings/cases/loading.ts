// A setting keeps the bounds and checks that it was given as its module loaded.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as directory from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { AUDITOR, DEPUTY, FEE, loaded, OWNER, placed } from "./support/checked.js";
import { ALERTS_TO, config, REPORTS_TO } from "./support/config.js";

// expect proved
export const clampedAsItLoads = guaranteed([bank.maxSpend(500)], async (amount: number) => {
  if (amount > 0 && amount <= config.maxRefund) await bank.transfer("a", amount);
});

// expect refuted
export const clampKeepsNaN = guaranteed([bank.maxSpend(20)], async () => {
  await bank.transfer("a", Math.min(Math.max(config.tip, 0), 20));
});

// expect proved
export const boundsALoop = guaranteed([email.atMost(20)], async () => {
  for (const user of (await directory.users()).slice(0, config.batchSize)) await email.sendEmail(user.email, "Hi");
});

// expect proved
export const throwsAfter = guaranteed([email.onlyDomain("corp.example")], () => email.sendEmail(ALERTS_TO, "Hi"));

// expect refuted
export const onlyWarns = guaranteed([email.onlyDomain("corp.example")], () => email.sendEmail(REPORTS_TO, "Hi"));

// expect proved
export const checkedByAHelper = guaranteed([bank.maxSpend(100)], () => bank.transfer("a", loaded.limit));

// expect proved
export const besideItsHost = guaranteed([bank.maxSpend(100)], () => bank.transfer(placed.host, placed.limit));

// expect refuted
export const helperLetsNaNBy = guaranteed([bank.maxSpend(100)], () => bank.transfer("a", loaded.loose));

// expect proved
export const exitsBefore = guaranteed([email.onlyDomain("corp.example")], () => email.sendEmail(OWNER, "Hi"));

// expect proved
export const asserted = guaranteed([email.onlyDomain("corp.example")], () => email.sendEmail(DEPUTY, "Hi"));

// expect proved
export const validated = guaranteed([bank.maxSpend(3)], () => bank.transfer("a", FEE));

// expect refuted
export const changedSince = guaranteed([email.onlyDomain("corp.example")], () => email.sendEmail(AUDITOR, "Hi"));

const EARLY = process.env.EARLY ?? "ops@corp.example";
// expect refuted
export const runsBeforeItsCheck = guaranteed([email.onlyDomain("corp.example")], () => email.sendEmail(EARLY, "Hi"));
void runsBeforeItsCheck();
if (!EARLY.endsWith("@corp.example")) throw new Error("EARLY");
