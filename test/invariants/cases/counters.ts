// Counters whose range is small enough for a guess about the last round to look true of every round.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";

// expect refuted
export const longestCountdownSends = guaranteed([email.none()], async (urgent: boolean, known: boolean) => {
  const level = urgent ? 2 : known ? 1 : 0;
  for (let left = level - 1; left > 0; left--);
  if (level === 2) await email.sendEmail("ann", "x");
});

// expect proved
export const longestCountdownSendsOnce = guaranteed([email.atMost(1)], async (urgent: boolean, known: boolean) => {
  const level = urgent ? 2 : known ? 1 : 0;
  for (let left = level - 1; left > 0; left--);
  if (level === 2) await email.sendEmail("ann", "x");
});

// expect refuted
export const shuffledPairOverOne = guaranteed([email.atMost(1)], async (a: string, b: string) => {
  const people = [a, b].filter((name) => name !== "");
  for (let i = people.length - 1; i > 0; i--) [people[i], people[0]] = [people[0]!, people[i]!];
  for (const to of people) await email.sendEmail(to, "x");
});

// expect proved
export const shuffledPairWithinTwo = guaranteed([email.atMost(2)], async (a: string, b: string) => {
  const people = [a, b].filter((name) => name !== "");
  for (let i = people.length - 1; i > 0; i--) [people[i], people[0]] = [people[0]!, people[i]!];
  for (const to of people) await email.sendEmail(to, "x");
});

// expect proved
export const leavesOnAnExactCount = guaranteed([email.none()], async (done: boolean[]) => {
  let tries = 0;
  for (; !done[tries]; tries++) if (tries === 3) break;
  if (tries > 3) await email.sendEmail("ann", "x");
});

// expect refuted
export const reachesTheExactCount = guaranteed([email.none()], async (done: boolean[]) => {
  let tries = 0;
  for (; !done[tries]; tries++) if (tries === 3) break;
  if (tries > 2) await email.sendEmail("ann", "x");
});
