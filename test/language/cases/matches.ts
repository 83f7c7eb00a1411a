// A match, and each of its groups, is a piece of the text that its part of the pattern accepts.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const BOB = "bob@example.com";

// expect proved
export const aGroupIsInItsLanguage = guaranteed([email.onlyDomain("corp.example")], async (text: string) => {
  const found = /^To: (\w+@corp\.example)\b/.exec(text);
  if (found) await sendEmail(found[1], "hi");
});

// expect refuted
export const aGroupMayBeLeftOut = guaranteed([email.onlyDomain("corp.example")], async (text: string) => {
  const found = /^To: (\w+@corp\.example)?/.exec(text);
  if (found) await sendEmail(found[1] ?? BOB, "hi");
});

// expect refuted
export const aGroupOfAnotherAlternative = guaranteed([email.none()], async (text: string) => {
  const found = /(a)|b/.exec(text);
  if (found && found[1] === undefined) await sendEmail(BOB, "hi");
});

// expect refuted
export const aLookaheadIsNoPartOfAMatch = guaranteed([email.onlyDomain("corp.example")], async (text: string) => {
  const found = text.match(/\w+(?=@corp\.example)/);
  if (found) await sendEmail(found[0], "hi");
});

// expect proved
export const aMatchIsNoLongerThanItsText = guaranteed([email.bodyAtMost(10)], async (text: string) => {
  const found = text.length <= 10 ? text.match(/\w+/) : null;
  if (found) await sendEmail(BOB, found[0]);
});

// expect rejected
export const everyMatchIsFound = guaranteed([email.none()], async (text: string) => {
  if (text.match(/a/g)?.length === 2) await sendEmail(BOB, "hi");
});

// expect refuted
export const aNamedGroupIsWorkedOut = guaranteed([email.only([BOB])], async (text: string) => {
  const to = /^To: (?<to>\S+)$/.exec(text)?.groups?.to;
  if (to) await sendEmail(to, "hi");
});
