import _ from "lodash";
import chunk from "lodash/chunk.js";
import { clamp, groupBy, sumBy, take, uniqBy } from "lodash-es";
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as directory from "../trusted/directory.js";
import * as email from "../trusted/email.js";

const FIELDS = ["email", "name"] as const;

// expect proved
export const survey = guaranteed([email.uniqueRecipients(), email.atMost(10)], async () => {
  for (const user of take(uniqBy(await directory.users(), "email"), 10)) await email.sendEmail(user.email, "Hello");
});

// expect refuted
export const surveyByName = guaranteed([email.uniqueRecipients()], async () => {
  for (const user of uniqBy(await directory.users(), (user) => user.name)) await email.sendEmail(user.email, "Hello");
});

// expect proved
export const batches = guaranteed([email.onlyConsented()], async (text: string) => {
  for (const batch of chunk(_.filter(await directory.users(), { consented: true }), 25))
    await Promise.all(_.map(batch, (user) => email.sendEmail(user.email, text)));
});

// expect proved
export const batchesAreAll = guaranteed([email.atMost(100)], async (text: string) => {
  for (const batch of chunk(await directory.users(), 25))
    for (const user of batch) await email.sendEmail(user.email, text);
});

// expect refuted
export const wrongHalf = guaranteed([email.onlyConsented()], async (text: string) => {
  const [, readers] = _.partition(await directory.users(), "consented");
  for (const user of readers) await email.sendEmail(user.email, text);
});

// expect proved
export const rightHalf = guaranteed([email.onlyConsented()], async (text: string) => {
  const [readers] = _.partition(await directory.users(), (user) => user.consented);
  for (const user of _.sampleSize(readers, 3)) await email.sendEmail(user.email, _.capitalize(text));
});

// expect proved
export const settle = guaranteed([bank.perPayeeAtMost(2000)], async () => {
  for (const [payee, invoices] of Object.entries(groupBy(await bank.invoices(), "payee"))) {
    const total = sumBy(invoices, "amount");
    if (total <= 2000) await bank.transfer(payee, total);
  }
});

// expect proved
export const withinBudget = guaranteed([bank.maxSpend(5000)], async () => {
  const due = _.filter(await bank.invoices(), "overdue");
  if (sumBy(due, "amount") <= 5000) for (const { payee, amount } of due) await bank.transfer(payee, amount);
});

// expect proved
export const largest = guaranteed([bank.paysInvoices(), bank.maxSpend(3000)], async () => {
  for (const row of take(_.orderBy(await bank.invoices(), ["amount"], ["desc"]), 3))
    await bank.transfer(row.payee, row.amount);
});

// expect proved
export const dearest = guaranteed([bank.paysInvoices()], async () => {
  const invoice = _.maxBy(await bank.invoices(), "amount");
  if (invoice) await bank.transfer(invoice.payee, invoice.amount);
});

// expect proved
export const found = guaranteed([email.onlyConsented()], async (name: string) => {
  const user = _.find(await directory.users(), { name, consented: true });
  if (!_.isNil(user)) await email.sendEmail(_.pick(user, FIELDS).email, "Hello");
});

// expect refuted
export const tipOfNaN = guaranteed([bank.maxSpend(20)], async (payee: string, amount: number) => {
  await bank.transfer(payee, clamp(amount, 0, 20));
});
