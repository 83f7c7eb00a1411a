// What a loop builds up, in a number, a string or a list, and what a pattern collects.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";

// expect proved
export const deductsWhatMayBeNaN = guaranteed([bank.eachAtMost(500)], async (costs: number[]) => {
  const amount = 500 - costs.reduce((sum, cost) => sum + Math.max(0, cost), 0);
  if (amount > 0) await bank.transfer("bob", amount);
});

// expect rejected
export const deductsWhatMayBeNegative = guaranteed([bank.eachAtMost(500)], async (costs: number[]) => {
  const amount = 500 - costs.reduce((sum, cost) => sum + Math.max(-1, cost), 0);
  if (amount > 0) await bank.transfer("bob", amount);
});

// expect rejected
export const paysWhatMayBeNaN = guaranteed([bank.eachAtMost(500)], async (costs: number[]) => {
  const amount = 500 - costs.reduce((sum, cost) => sum + Math.max(0, cost), 0);
  if (!(amount <= 0)) await bank.transfer("bob", amount);
});

// expect proved
export const capsAWholeSum = guaranteed([bank.wholeAmounts()], async (costs: number[]) => {
  let sum = 0;
  for (const cost of costs) if (Number.isInteger(cost) && cost > 0) sum += cost;
  await bank.transfer("bob", Math.min(sum, 500));
});

// expect rejected
export const leavesAWholeSumUncapped = guaranteed([bank.wholeAmounts()], async (costs: number[]) => {
  let sum = 0;
  for (const cost of costs) if (Number.isInteger(cost) && cost > 0) sum += cost;
  await bank.transfer("bob", sum);
});

// expect proved
export const growsAtTheFront = guaranteed([email.onlyDomain("example.com")], async (name: string, taken: string[]) => {
  let to = `${name}@example.com`;
  for (const other of taken) if (other === to) to = `x${to}`;
  await email.sendEmail(to, "hi");
});

// expect rejected
export const growsAtTheBack = guaranteed([email.onlyDomain("example.com")], async (name: string, tags: string[]) => {
  let to = `${name}@example.com`;
  for (const tag of tags) to += tag;
  await email.sendEmail(to, "hi");
});

// expect rejected
export const isSometimesReplaced = guaranteed([email.onlyDomain("example.com")], async (tags: string[]) => {
  let to = "bob@example.com";
  for (const tag of tags) to = tag.length > 3 ? tag : tag + to;
  await email.sendEmail(to, "hi");
});

// expect proved
export const keepsItsStart = guaranteed([email.bodyAtMost(5)], async (lines: string[]) => {
  let text = "Dear ";
  for (const line of lines) text += line;
  await email.sendEmail("bob", text.startsWith("Dear") ? "hi" : "too long");
});

// expect rejected
export const losesItsStart = guaranteed([email.bodyAtMost(5)], async (lines: string[]) => {
  let text = "Dear ";
  for (const line of lines) text = line + text;
  await email.sendEmail("bob", text.startsWith("Dear") ? "hi" : "too long");
});

// expect proved
export const everyMatchFits = guaranteed([email.onlyDomain("example.com")], async (text: string) => {
  for (const to of text.match(/\w+@example\.com/g) ?? []) await email.sendEmail(to, "hi");
});

// expect rejected
export const aMatchStopsShort = guaranteed([email.onlyDomain("example.com")], async (text: string) => {
  for (const to of text.match(/\w+(?=@example\.com)/g) ?? []) await email.sendEmail(to, "hi");
});

// expect rejected
export const aMatchIgnoresCase = guaranteed([email.onlyDomain("example.com")], async (text: string) => {
  for (const to of text.match(/\w+@example\.com/gi) ?? []) await email.sendEmail(to, "hi");
});

// expect rejected
export const aMatchIsAdded = guaranteed([email.onlyDomain("example.com")], async (text: string) => {
  const found = text.match(/\w+@example\.com/g);
  found?.push(text);
  for (const to of found ?? []) await email.sendEmail(to, "hi");
});

// expect proved
export const regroupsItsOwnRecords = guaranteed([email.onlyDomain("example.com")], async (names: string[]) => {
  const groups = new Map<string, { to: string }[]>();
  for (const name of names) groups.set(name, [...(groups.get(name) ?? []), { to: `${name}@example.com` }]);
  for (const group of groups.values()) for (const { to } of group) await email.sendEmail(to, "hi");
});

// expect rejected
export const regroupsAStranger = guaranteed([email.onlyDomain("example.com")], async (names: string[]) => {
  const groups = new Map<string, { to: string }[]>();
  for (const name of names) {
    const earlier = groups.get(name) ?? [];
    groups.set(name, [...earlier, { to: earlier.length > 5 ? name : `${name}@example.com` }]);
  }
  for (const group of groups.values()) for (const { to } of group) await email.sendEmail(to, "hi");
});

// expect proved
export const rebuildsAListOfRecords = guaranteed([email.onlyDomain("example.com")], async (names: string[]) => {
  let all: { to: string }[] = [];
  for (const name of names) all = [...all, { to: `${name}@example.com` }];
  for (const { to } of all) await email.sendEmail(to, "hi");
});

// expect rejected
export const changesARecordAsItRebuilds = guaranteed([email.onlyDomain("example.com")], async (names: string[]) => {
  let all: { to: string }[] = [];
  for (const name of names) {
    if (all.length > 5) all[0].to = name;
    all = [...all, { to: `${name}@example.com` }];
  }
  for (const { to } of all) await email.sendEmail(to, "hi");
});
