import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

const ORGANIZER = "team-calendar@example.com";

function addDays(iso: string, days: number): string {
  return new Date(Date.parse(iso) + days * 86_400_000).toISOString();
}

function draftFrom(event: calendar.CalendarEvent): calendar.Draft {
  return {
    title: `${event.title} (moved)`,
    start: addDays(event.start, 1),
    minutes: Math.min(Math.max(event.minutes, 15), 480),
    invitees: event.attendees.filter((a) => a.response !== "declined").map((a) => a.email),
  };
}

// expect proved
export const moveHolidayMeetings = guaranteed(
  [calendar.cancelsOnlyOwn(ORGANIZER), calendar.booksBeforeCancelling()],
  async (holiday: { date: string; name: string }) => {
    const from = `${holiday.date}T00:00:00Z`;
    const events = await calendar.events({ from, to: addDays(from, 1) });
    const stuck: string[] = [];

    for (const event of events.filter(({ organizer }) => organizer === ORGANIZER)) {
      try {
        await calendar.book(draftFrom(event));
      } catch {
        stuck.push(event.title);
        continue;
      }
      await calendar.cancel(event.id, `Moved to the next day because of ${holiday.name}.`);
    }

    if (stuck.length) await chat.post("#office", `Could not move: ${stuck.join(", ")}`);
    return stuck;
  },
);
