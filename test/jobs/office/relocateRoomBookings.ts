import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const SPARE_ROOMS = ["2F-north", "2F-south", "3F-boardroom"];

async function firstFree(rooms: string[], start: string): Promise<string | undefined> {
  for (const room of rooms) {
    if (await calendar.isFree(room, start)) return room;
  }
  return undefined;
}

// expect proved
export const relocateRoomBookings = guaranteed(
  [calendar.roomWasFree(), calendar.booksBeforeCancelling()],
  async (closedRoom: string, from: string, to: string) => {
    const affected = (await calendar.events({ from, to })).filter(
      ({ location }) => location?.kind === "room" && location.room === closedRoom,
    );
    const manual: string[] = [];

    for (const event of affected) {
      const room = await firstFree(SPARE_ROOMS, event.start);
      if (!room || event.minutes > 480) {
        manual.push(event.title);
        continue;
      }
      await calendar.book({
        title: event.title,
        start: event.start,
        minutes: Math.max(event.minutes, 15),
        invitees: [event.organizer, ...event.attendees.filter((a) => a.response !== "declined").map((a) => a.email)],
        room,
      });
      await calendar.cancel(event.id, `${closedRoom} is closed. Moved to ${room}.`);
    }
    return { moved: affected.length - manual.length, manual };
  },
);
