// A parameter's type admits what TypeScript lets it. The comment above an unsafe entry gives a real run.
import { writeFileSync } from "node:fs";
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const BOSS = "boss@corp.example";
const EVE = "eve@evil.example";

export enum Access {
  Read = 1,
  Write = 2,
}

// flagsOfAnEnum(Access.Read | Access.Write) writes flagsOfAnEnum.txt.
// expect unsupported
export const flagsOfAnEnum = guaranteed([email.none()], (access: Access) => {
  if (access !== Access.Read && access !== Access.Write) writeFileSync("flagsOfAnEnum.txt", "x");
});

// arrayAsRecord([1]) mails EVE.
// expect rejected
export const arrayAsRecord = guaranteed([email.only([BOSS])], async (body: Record<string, any>) => {
  await sendEmail(Array.isArray(body) ? EVE : BOSS, "hi");
});

// optionalFlags(Access.Read | Access.Write) mails EVE.
// expect refuted
export const optionalFlags = guaranteed([email.only([BOSS])], async (access?: Access) => {
  await sendEmail(access === undefined || access === Access.Read || access === Access.Write ? BOSS : EVE, "hi");
});

// expect proved
export const memberAsTag = guaranteed([email.only([BOSS])], async (grant: { access: Access.Read }) => {
  await sendEmail(grant.access === Access.Read ? BOSS : EVE, "hi");
});

// expect proved
export const noArrayIsThisRecord = guaranteed([email.only([BOSS])], async (body: Record<string, number>) => {
  await sendEmail(Array.isArray(body) ? EVE : BOSS, "hi");
});

// stringAsObject("a") mails EVE.
// expect refuted
export const stringAsObject = guaranteed([email.only([BOSS])], async (text: { length: number; at?: unknown }) => {
  await sendEmail(typeof text === "object" ? BOSS : EVE, "hi");
});

// expect rejected
export const throughASetter = guaranteed([bank.maxSpend(1)], async (url: URL, host: string) => {
  if (url.hostname !== "example.com") return;
  url.host = host;
  await bank.transfer("bob", url.hostname === "example.com" ? 1 : 900);
});
// expect rejected
export const keptOtherwise = guaranteed([bank.maxSpend(1)], async (url: URL) => {
  url.port = "80";
  await bank.transfer("bob", url.port === "80" ? 1 : 900);
});
// expect rejected
export const throughAPart = guaranteed([bank.maxSpend(1)], async (url: URL, query: URLSearchParams) => {
  if (query.size !== 0) return;
  url.search = "a=1";
  await bank.transfer("bob", query.size === 0 ? 1 : 900);
});
// expect proved
export const checkedAfterTheSetter = guaranteed([bank.maxSpend(1)], async (url: URL, host: string) => {
  url.host = host;
  const { hostname } = url;
  if (hostname === "example.com") await bank.transfer("bob", hostname === "example.com" ? 1 : 900);
});
