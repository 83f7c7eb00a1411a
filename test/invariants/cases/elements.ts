// Where the elements of a list came from, after they were swapped, grouped or buffered.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import { users } from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

// expect proved
export const shuffledInPlace = guaranteed([email.onlyDomain("example.com")], async () => {
  const list = (await users()).map((user) => user.email).filter((to) => to.endsWith("@example.com"));
  for (let i = list.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [list[i], list[j]] = [list[j], list[i]];
  }
  for (const to of list) await sendEmail(to, "hi");
});

// expect rejected
export const shuffledPastTheEnd = guaranteed([email.onlyDomain("example.com")], async () => {
  const list = (await users()).map((user) => user.email).filter((to) => to.endsWith("@example.com"));
  for (let i = list.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 2));
    [list[i], list[j]] = [list[j], list[i]];
  }
  for (const to of list) await sendEmail(to, "hi");
});

// expect rejected
export const shuffledWithAStranger = guaranteed([email.onlyDomain("example.com")], async () => {
  const list = (await users()).map((user) => user.email).filter((to) => to.endsWith("@example.com"));
  for (let i = list.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [list[i], list[j]] = [list[j], "eve@evil.example"];
  }
  for (const to of list) await sendEmail(to, "hi");
});

// expect proved
export const groupedInAMap = guaranteed([email.onlyDomain("example.com")], async () => {
  const groups = new Map<number, string[]>();
  for (const to of (await users()).map((user) => user.email).filter((to) => to.endsWith("@example.com"))) {
    const group = groups.get(to.length) ?? [];
    group.push(to);
    groups.set(to.length, group);
  }
  for (const group of groups.values()) for (const to of group) await sendEmail(to, "hi");
});

// expect rejected
export const groupedWithAStranger = guaranteed([email.onlyDomain("example.com")], async () => {
  const groups = new Map<number, string[]>();
  for (const to of (await users()).map((user) => user.email).filter((to) => to.endsWith("@example.com"))) {
    const group = groups.get(to.length) ?? [];
    group.push(group.length > 5 ? "eve@evil.example" : to);
    groups.set(to.length, group);
  }
  for (const group of groups.values()) for (const to of group) await sendEmail(to, "hi");
});

// expect proved
export const groupedOverPages = guaranteed([email.onlyDomain("example.com")], async (pages: number) => {
  const groups = new Map<number, string[]>();
  for (let page = 0; page < pages; page++) {
    for (const to of (await users()).map((user) => user.email).filter((to) => to.endsWith("@example.com"))) {
      if (groups.has(to.length)) groups.get(to.length)!.push(to);
      else groups.set(to.length, [to]);
    }
  }
  for (const group of groups.values()) for (const to of group) await sendEmail(to, "hi");
});

// expect rejected
export const groupedOverPagesWithAStranger = guaranteed([email.onlyDomain("example.com")], async (pages: number) => {
  const groups = new Map<number, string[]>();
  for (let page = 0; page < pages; page++) {
    for (const to of (await users()).map((user) => user.email).filter((to) => to.endsWith("@example.com"))) {
      if (groups.has(to.length)) groups.get(to.length)!.push(page === 0 ? "eve@evil.example" : to);
      else groups.set(to.length, [to]);
    }
  }
  for (const group of groups.values()) for (const to of group) await sendEmail(to, "hi");
});

// expect proved
export const buffered = guaranteed([email.onlyDomain("example.com")], async () => {
  let batch: string[] = [];
  for (const to of (await users()).map((user) => user.email).filter((to) => to.endsWith("@example.com"))) {
    batch.push(to);
    if (batch.length < 50) continue;
    for (const each of batch) await sendEmail(each, "hi");
    batch = [];
  }
});

// expect rejected
export const bufferedWithAStranger = guaranteed([email.onlyDomain("example.com")], async () => {
  let batch: string[] = [];
  for (const to of (await users()).map((user) => user.email).filter((to) => to.endsWith("@example.com"))) {
    batch.push(to);
    if (batch.length < 50) continue;
    for (const each of batch) await sendEmail(each, "hi");
    batch = [];
    batch.push("eve@evil.example");
  }
});

// expect proved
export const bufferStaysSmall = guaranteed([bank.eachAtMost(50)], async () => {
  let batch: string[] = [];
  for (const user of await users()) {
    batch.push(user.email);
    if (batch.length < 50) continue;
    await bank.withdraw("fees", batch.length);
    batch = [];
  }
});

// expect rejected
export const bufferIsKept = guaranteed([bank.eachAtMost(50)], async () => {
  let batch: string[] = [];
  for (const user of await users()) {
    batch.push(user.email);
    if (batch.length < 50) continue;
    await bank.withdraw("fees", batch.length);
    batch = [...batch];
  }
});

// expect proved
export const rebuiltInAMap = guaranteed([email.onlyDomain("example.com")], async () => {
  const groups = new Map<number, string[]>();
  for (const { email: to } of await users()) {
    if (to.endsWith("@example.com")) groups.set(to.length, [...(groups.get(to.length) ?? []), to]);
  }
  for (const group of groups.values()) for (const to of group) await sendEmail(to, "hi");
});

// expect rejected
export const rebuiltWithAStranger = guaranteed([email.onlyDomain("example.com")], async () => {
  const groups = new Map<number, string[]>();
  for (const { email: to } of await users()) {
    if (to.endsWith("@example.com")) groups.set(to.length, [...(groups.get(to.length) ?? ["eve@evil.example"]), to]);
  }
  for (const group of groups.values()) for (const to of group) await sendEmail(to, "hi");
});
