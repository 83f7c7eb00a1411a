// Which characters a tidied string, or a date's, can hold.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

// expect proved
export const slugHasNoDots = guaranteed([email.neverSays("..")], async (title: string) => {
  await sendEmail("team", title.replace(/[^a-z]+/g, "-").replace(/^-|-$/g, ""));
});

// expect rejected
export const slugGetsDots = guaranteed([email.neverSays("..")], async (title: string) => {
  await sendEmail("team", title.replace(/[^a-z]+/g, "-").replace(/^-|-$/g, ".."));
});

// expect rejected
export const slugKeepsDots = guaranteed([email.neverSays("..")], async (title: string) => {
  await sendEmail("team", title.replace(/[^a-z.]+/g, "-").replace(/^-|-$/g, ""));
});

// expect proved
export const everyAtIsReplaced = guaranteed([email.neverSays("@all")], async (text: string) => {
  await sendEmail("team", text.replaceAll("@", "(at)"));
});

// expect refuted
export const onlyTheFirstIsReplaced = guaranteed([email.neverSays("@")], async (text: string) => {
  await sendEmail("team", (text + "@@").replace("@", "(at)"));
});

// expect proved
export const mentionsAreDefusedInTurn = guaranteed([email.neverSays("@all")], async (text: string) => {
  await sendEmail("team", text.replace(/@(all|here)/gi, "someone").replaceAll("<", "&lt;"));
});

// expect rejected
export const aReplacementFormsTheWord = guaranteed([email.neverSays("@all")], async (text: string) => {
  await sendEmail("team", text.replaceAll("@all", "all"));
});

// expect rejected
export const aLaterRemovalJoinsTheWord = guaranteed([email.neverSays("@all")], async (text: string) => {
  await sendEmail("team", text.replaceAll("@all", "someone").replaceAll("<", ""));
});

// expect rejected
export const anEmptyMatchComesFirst = guaranteed([email.neverSays("@")], async (text: string) => {
  await sendEmail("team", text.replace(/|@/g, ""));
});

// expect proved
export const isoDateHasNoSlash = guaranteed([email.neverSays("/")], async (time: number) => {
  await sendEmail("team", new Date(time).toISOString());
});

// expect rejected
export const localDateMayHaveOne = guaranteed([email.neverSays("/")], async (time: number) => {
  await sendEmail("team", new Date(time).toLocaleDateString());
});

// expect proved
export const bothPartsAreShort = guaranteed([email.bodyAtMost(10)], async (first: string, last: string) => {
  if (first.length <= 5 && last.length <= 5) await sendEmail("team", first + last);
});

// expect refuted
export const onePartIsShort = guaranteed([email.bodyAtMost(10)], async (first: string, last: string) => {
  if (first.length <= 5) await sendEmail("team", first + last);
});

// The search for a run must not double the text without end.
// expect rejected
export const comparedWithItself = guaranteed([bank.maxSpend(10)], async (text: string, items: number[]) => {
  await bank.transfer(text, Math.max(0, items.indexOf(1)));
  return text.endsWith(text);
});
