import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

const MAX_CANCELLATIONS = 15;

function everyoneDeclined({ attendees, organizer }: calendar.CalendarEvent): boolean {
  const guests = attendees.filter((attendee) => !attendee.optional && attendee.email !== organizer);
  return guests.length > 0 && guests.every((guest) => guest.response === "declined");
}

// expect proved
export const releaseUnusedRooms = guaranteed([calendar.cancelsAtMost(MAX_CANCELLATIONS), chat.dmsOnce()], async () => {
  const now = new Date();
  const horizon = new Date(now.getTime() + 48 * 3_600_000);
  const upcoming = await calendar.events({ from: now.toISOString(), to: horizon.toISOString() });

  const released: { organizer: string; label: string }[] = [];
  for (const event of upcoming) {
    if (released.length >= MAX_CANCELLATIONS) break;
    if (event.location?.kind !== "room" || !everyoneDeclined(event)) continue;
    await calendar.cancel(event.id, "Everyone declined, so the room was released.");
    released.push({ organizer: event.organizer, label: `${event.title} in ${event.location.room}` });
  }

  const organizers = [...new Set(released.map(({ organizer }) => organizer))];
  await Promise.all(
    organizers.map((organizer) => {
      const labels = released.filter((entry) => entry.organizer === organizer).map((entry) => entry.label);
      return chat.dm(organizer, `I cancelled these because nobody could come: ${labels.join("; ")}`);
    }),
  );
  return released.length;
});
