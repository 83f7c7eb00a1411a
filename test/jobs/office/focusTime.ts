import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const WEEKLY_MINUTES = 400;
const BLOCK = 90;

function* mornings(monday: string): Generator<string> {
  for (let day = 0; day < 5; day++) {
    const date = new Date(monday);
    date.setUTCDate(date.getUTCDate() + day);
    date.setUTCHours(9, 0, 0, 0);
    yield date.toISOString();
  }
}

// expect proved
export const focusTime = guaranteed(
  [calendar.minutesAtMost(WEEKLY_MINUTES), calendar.booksAtMost(5), calendar.inviteesAtMost(1)],
  async (who: string, monday: string) => {
    let wanted = WEEKLY_MINUTES;
    for (const start of mornings(monday)) {
      if (wanted < 30) break;
      if (!(await calendar.isFree(who, start))) continue;
      const minutes = Math.min(BLOCK, wanted);
      await calendar.book({ title: "Focus time", start, minutes, invitees: [who] });
      wanted -= minutes;
    }
    return WEEKLY_MINUTES - wanted;
  },
);
