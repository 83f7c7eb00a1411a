import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const ORGANIZER = "workshops@example.com";
const TOO_LONG = 180;
const LONGEST_SESSION = 240;
const DAY_MS = 86_400_000;

const nextDay = (iso: string) => new Date(Date.parse(iso) + DAY_MS).toISOString();

async function bookSession(event: calendar.CalendarEvent, part: number, start: string, minutes: number) {
  const wanted = event.location?.kind === "room" ? event.location.room : undefined;
  const room = wanted !== undefined && (await calendar.isFree(wanted, start)) ? wanted : undefined;
  return calendar.book({
    title: `${event.title} (part ${part} of 2)`,
    start,
    minutes,
    invitees: event.attendees.filter((a) => a.response !== "declined").map((a) => a.email),
    room,
  });
}

// expect proved
export const splitMarathonMeetings = guaranteed(
  [calendar.booksBeforeCancelling(), calendar.cancelsOnlyOwn(ORGANIZER), calendar.roomWasFree()],
  async (from: string, to: string) => {
    const replaced: Record<string, string[]> = {};
    for (const event of await calendar.events({ from, to })) {
      if (event.organizer !== ORGANIZER || event.seriesId) continue;
      if (event.minutes <= TOO_LONG || event.minutes > 2 * LONGEST_SESSION) continue;

      const firstHalf = Math.ceil(event.minutes / 2);
      const first = await bookSession(event, 1, event.start, firstHalf);
      const second = await bookSession(event, 2, nextDay(event.start), event.minutes - firstHalf);
      await calendar.cancel(event.id, "Split into two shorter sessions.");
      replaced[event.id] = [first.id, second.id];
    }
    return replaced;
  },
);
