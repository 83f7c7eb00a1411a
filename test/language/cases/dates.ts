// A proof takes a date to be arbitrary, and a counterexample works it out.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

const DAY = 86_400_000;

// expect proved
export const lateFeeIsCapped = guaranteed([bank.eachAtMost(30)], async (due: string) => {
  const late = Date.now() - Date.parse(due);
  if (late > 0) await bank.withdraw("fees", Math.min(late / DAY, 30));
});

// expect refuted
export const lateFeeIsNotCapped = guaranteed([bank.eachAtMost(30)], async (due: string) => {
  if (Date.now() - Date.parse(due) > 30 * DAY) await bank.withdraw("fees", 31);
});

// expect refuted
export const datesAreCompared = guaranteed([bank.eachAtMost(30)], async (due: string) => {
  if (new Date(due) < new Date()) await bank.withdraw("fees", 31);
});

// expect refuted
export const aDateIsMoved = guaranteed([bank.eachAtMost(30)], async () => {
  const date = new Date("2024-02-28");
  date.setUTCDate(date.getUTCDate() + 2);
  if (date.toISOString().startsWith("2024-03-01")) await bank.withdraw("fees", 31);
});

// expect unknown
export const noSuchDayIsMadeUp = guaranteed([bank.eachAtMost(30)], async () => {
  const date = new Date("2024-02-28");
  date.setUTCDate(date.getUTCDate() + 2);
  if (date.getUTCDate() === 30) await bank.withdraw("fees", 31);
});
