import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const TEAM_CALENDAR = "team-calendar@example.com";

function nextWorkday(iso: string): string {
  const date = new Date(iso);
  do {
    date.setUTCDate(date.getUTCDate() + 1);
  } while (date.getUTCDay() === 0 || date.getUTCDay() === 6);
  return date.toISOString();
}

// expect proved
export const holidayReschedule = guaranteed(
  [calendar.booksBeforeCancelling(), calendar.cancelsOnlyOwn(TEAM_CALENDAR), calendar.roomWasFree()],
  async (holiday: string) => {
    const meetings = await calendar.events({ from: `${holiday}T00:00:00Z`, to: `${holiday}T23:59:59Z` });
    const stuck: string[] = [];

    for (const meeting of meetings) {
      if (meeting.organizer !== TEAM_CALENDAR || meeting.minutes < 5 || meeting.minutes > 480) continue;

      const draft: calendar.Draft = {
        title: meeting.title,
        start: nextWorkday(meeting.start),
        minutes: meeting.minutes,
        invitees: meeting.attendees.map((attendee) => attendee.email),
      };
      if (meeting.location?.kind === "room" && (await calendar.isFree(meeting.location.room, draft.start))) {
        draft.room = meeting.location.room;
      }

      try {
        await calendar.book(draft);
      } catch {
        stuck.push(meeting.title);
        continue; // keep the original
      }
      await calendar.cancel(meeting.id, `Moved to ${draft.start} because of the holiday.`);
    }
    return { stuck };
  },
);
