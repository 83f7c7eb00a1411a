// What is known of a list that is shuffled, joined or sent in batches, and of calls that each use up a budget.
import { guaranteed } from "ts-surety";
import { users } from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

// expect proved
export const shufflingKeepsThemApart = guaranteed([email.uniqueRecipients()], async (all: string[]) => {
  const people = [...new Set(all)];
  for (let i = people.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [people[i], people[j]] = [people[j], people[i]];
  }
  for (const person of people) await sendEmail(person, "hi");
});

// expect refuted
export const aSwapThatForgetsOne = guaranteed([email.uniqueRecipients()], async (all: string[]) => {
  const people = [...new Set(all)];
  for (let i = people.length - 1; i > 0; i--) {
    people[i] = people[i - 1];
    people[i - 1] = people[i];
  }
  for (const person of people) await sendEmail(person, "hi");
});

// expect refuted
export const aSwapAmongThreePlaces = guaranteed([email.uniqueRecipients()], async (all: string[]) => {
  const people = [...new Set(all)];
  for (let i = people.length - 1; i > 1; i--) [people[i], people[0]] = [people[1], people[i]];
  for (const person of people) await sendEmail(person, "hi");
});

// expect proved
export const fewShortLinesAreJoined = guaranteed([email.bodyAtMost(54)], async (titles: string[]) => {
  await sendEmail(
    "team",
    titles
      .slice(0, 5)
      .map((title) => title.slice(0, 10))
      .join("\n"),
  );
});

// expect refuted
export const theSeparatorsAreTooMuch = guaranteed([email.bodyAtMost(4)], async (titles: string[]) => {
  await sendEmail(
    "team",
    titles
      .slice(0, 2)
      .map((title) => title.slice(0, 2))
      .join("\n"),
  );
});

// expect proved
export const eachCallUsesUpABudget = guaranteed([email.atMost(12)], async (lengths: number[]) => {
  let left = 240;
  for (const length of lengths) {
    const minutes = Math.min(Math.ceil(length), left);
    if (!(minutes >= 20)) continue;
    left -= minutes;
    await sendEmail("team", "booked");
  }
});

// expect refuted
export const aCallMayUseTooLittle = guaranteed([email.atMost(2)], async (lengths: number[]) => {
  let left = 60;
  for (const length of lengths) {
    const minutes = Math.min(Math.ceil(length), left);
    if (!(minutes >= 20)) continue;
    left -= minutes;
    await sendEmail("team", "booked");
  }
});

// expect proved
export const countedAsTheyAreBatched = guaranteed([email.atMost(50)], async (all: string[]) => {
  const batch: string[] = [];
  let queued = 0;
  for (const to of all) {
    if (queued === 50) break;
    batch.push(to);
    queued++;
    if (batch.length >= 10) for (const each of batch.splice(0)) await sendEmail(each, "hi");
  }
  for (const each of batch) await sendEmail(each, "hi");
});

// expect refuted
export const theBatchIsNeverEmptied = guaranteed([email.atMost(2)], async (all: string[]) => {
  const batch: string[] = [];
  let queued = 0;
  for (const to of all) {
    if (queued === 2) break;
    batch.push(to);
    queued++;
    if (batch.length >= 2) for (const each of batch.slice(0)) await sendEmail(each, "hi");
  }
  for (const each of batch) await sendEmail(each, "hi");
});

async function allUsers(): Promise<{ email: string }[]> {
  const page = await users();
  return page.length === 0 ? page : [...page, ...(await allUsers())];
}

// expect proved
export const aRecursionGivesAnArray = guaranteed([email.atMost(1)], async () => {
  if (!Array.isArray(await allUsers())) await sendEmail("team", "no list");
  await sendEmail("team", "done");
});

// expect refuted
export const aRecursionGivesAnyLength = guaranteed([email.atMost(1)], async () => {
  if ((await allUsers()).length > 0) await sendEmail("team", "some");
  await sendEmail("team", "done");
});
