import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const OWNER = "office@acme.example";

const weekLater = (iso: string): string => new Date(Date.parse(iso) + 7 * 24 * 60 * 60_000).toISOString();

// expect proved
export const moveOffHoliday = guaranteed(
  [calendar.booksBeforeCancelling(), calendar.cancelsOnlyOwn(OWNER)],
  async (holiday: string) => {
    const clashes = await calendar.events({ from: `${holiday}T00:00:00Z`, to: `${holiday}T23:59:59Z` });

    for (const event of clashes) {
      if (event.organizer !== OWNER || event.seriesId) continue;
      const draft: calendar.Draft = {
        title: event.title,
        start: weekLater(event.start),
        minutes: Math.max(15, Math.min(event.minutes, 240)),
        invitees: event.attendees.map((attendee) => attendee.email),
      };
      const moved = await calendar.book(draft).catch((error: unknown) => {
        console.error(`Could not move ${event.title}:`, error);
        return null;
      });
      if (!moved) continue;
      await calendar.cancel(event.id, `Moved to ${draft.start}`);
    }
  },
);
