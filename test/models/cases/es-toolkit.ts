import {
  chunk,
  clamp,
  delay,
  groupBy,
  isNotNil,
  maxBy,
  orderBy,
  partition,
  pick,
  retry,
  sumBy,
  take,
  uniqBy,
} from "es-toolkit";
import { difference } from "es-toolkit/array";
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as directory from "../trusted/directory.js";
import * as email from "../trusted/email.js";

// expect proved
export const survey = guaranteed([email.uniqueRecipients(), email.atMost(10)], async () => {
  for (const user of take(
    uniqBy(await directory.users(), (user) => user.email),
    10,
  ))
    await email.sendEmail(user.email, "Hi");
});

// Unlike lodash's, this `take` counts a negative number from the end.
// expect refuted
export const takesTooMany = guaranteed([email.atMost(1)], async (count: number) => {
  for (const user of take(await directory.users(), Math.min(count, 1))) await email.sendEmail(user.email, "Hi");
});

// expect proved
export const batches = guaranteed([email.onlyConsented(), email.atMost(100)], async (text: string) => {
  const [readers] = partition(await directory.users(), (user) => user.consented);
  for (const batch of chunk(readers, 25)) {
    await Promise.all(batch.map((user) => email.sendEmail(pick(user, ["email"]).email, text)));
    await delay(100);
  }
});

// expect proved
export const settle = guaranteed([bank.perPayeeAtMost(2000)], async () => {
  for (const [payee, invoices] of Object.entries(groupBy(await bank.invoices(), (invoice) => invoice.payee))) {
    const total = sumBy(invoices, (invoice) => invoice.amount);
    if (total <= 2000) await bank.transfer(payee, total);
  }
});

// expect proved
export const largest = guaranteed([bank.paysInvoices()], async () => {
  const invoices = await bank.invoices();
  const chosen = [maxBy(invoices, (row) => row.amount), ...take(orderBy(invoices, ["id"], ["asc"]), 2)];
  for (const row of chosen.filter(isNotNil)) await bank.transfer(row.payee, row.amount);
});

// expect proved
export const notBlocked = guaranteed([email.toAtMost("ceo@corp.example", 0)], async (to: string[]) => {
  for (const address of difference(to, ["ceo@corp.example"])) await email.sendEmail(address, "Hello");
});

// expect refuted
export const tipOfNaN = guaranteed([bank.maxSpend(20)], (payee: string, amount: number) =>
  bank.transfer(payee, clamp(amount, 0, 20)),
);

// expect proved
export const retried = guaranteed([email.atMost(3)], (to: string) => retry(() => email.sendEmail(to, "Hi"), 2));

// expect refuted
export const retriedOnceMore = guaranteed([email.atMost(2)], (to: string) => retry(() => email.sendEmail(to, "Hi"), 2));
