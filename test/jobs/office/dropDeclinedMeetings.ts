import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

const SCHEDULER = "scheduler@example.com";
const MAX_CANCELLATIONS = 15;

function everyoneDeclined({ attendees, organizer }: calendar.CalendarEvent): boolean {
  const required = attendees.filter((a) => !a.optional && a.email !== organizer);
  return required.length > 0 && required.every((a) => a.response === "declined");
}

// expect proved
export const dropDeclinedMeetings = guaranteed(
  [calendar.cancelsOnlyOwn(SCHEDULER), calendar.cancelsAtMost(MAX_CANCELLATIONS)],
  async () => {
    const now = Date.now();
    const upcoming = await calendar.events({
      from: new Date(now).toISOString(),
      to: new Date(now + 48 * 3_600_000).toISOString(),
    });
    const abandoned = upcoming.filter((event) => event.organizer === SCHEDULER && everyoneDeclined(event));

    const freedRooms: string[] = [];
    for (const [index, event] of abandoned.entries()) {
      if (index === MAX_CANCELLATIONS) break;
      await calendar.cancel(event.id, "Everyone required has declined.");
      if (event.location?.kind === "room") freedRooms.push(`${event.location.room} at ${event.start.slice(11, 16)}`);
    }

    if (freedRooms.length) await chat.post("#office", `Rooms now free: ${freedRooms.join(", ")}`);
  },
);
