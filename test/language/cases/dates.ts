// A proof knows only the time that a date is made with, and a counterexample works out the rest.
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

// expect proved
export const aDateKeepsItsTime = guaranteed([bank.eachAtMost(30)], async (ms: number) => {
  if (ms >= 0 && ms < 31) await bank.withdraw("fees", new Date(ms).getTime());
});

// expect refuted
export const aWriteChangesItsTime = guaranteed([bank.eachAtMost(30)], async (ms: number) => {
  const dates = [new Date(ms)];
  for (const date of dates) date.setTime(31);
  if (ms >= 0 && ms < 31) await bank.withdraw("fees", dates[0].getTime());
});

// expect refuted
export const aLaterRoundSeesTheWrite = guaranteed([bank.eachAtMost(30)], async () => {
  let date = new Date(0);
  for (const _ of await bank.ledger()) {
    await bank.withdraw("fees", date.getTime());
    date = new Date(0);
    date.setTime(31);
  }
});

// expect unknown
export const aLocalTimeDependsOnTheZone = guaranteed([bank.eachAtMost(30)], async () => {
  if (Date.parse("2024-05-01T00:00:00") !== Date.UTC(2024, 4, 1)) await bank.withdraw("fees", 31);
});

export const START = new Date(0);

// expect unknown
export const anImporterMaySetIt = guaranteed([bank.eachAtMost(30)], async () => {
  await bank.withdraw("fees", START.getTime());
});
