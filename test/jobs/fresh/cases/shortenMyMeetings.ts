import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const ME = "dana@example.com";
const SHORTER = new Map([
  [30, 25],
  [60, 50],
  [90, 75],
]);

// expect proved
export const shortenMyMeetings = guaranteed(
  [calendar.cancelsOnlyOwn(ME), calendar.booksBeforeCancelling(), calendar.cancelsAtMost(10)],
  async (range: { from: string; to: string }) => {
    const mine = (await calendar.events(range)).filter((event) => event.organizer === ME && !event.seriesId);
    const shortened: string[] = [];
    let minutesSaved = 0;

    for (const event of mine) {
      const minutes = SHORTER.get(event.minutes);
      if (!minutes) continue;
      await calendar.book({
        title: event.title,
        start: event.start,
        minutes,
        invitees: event.attendees.map(({ email }) => email),
        ...(event.location?.kind === "room" && { room: event.location.room }),
      });
      await calendar.cancel(event.id, `Replaced by a ${minutes}-minute version`);
      minutesSaved += event.minutes - minutes;
      shortened.push(event.title);
      if (shortened.length === 10) break;
    }
    return { shortened, minutesSaved };
  },
);
