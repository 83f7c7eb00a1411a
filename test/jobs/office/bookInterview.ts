import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const ROOMS = ["Aspen", "Birch", "Cedar"];

interface Request {
  candidate: string;
  panel: string[];
  slots: string[];
}

// expect proved
export const bookInterview = guaranteed(
  [calendar.roomWasFree(), calendar.booksAtMost(1)],
  async ({ candidate, panel, slots }: Request) => {
    let booked: { id: string; room: string; start: string } | undefined;

    search: for (const start of slots) {
      const availability = await Promise.all(panel.map((person) => calendar.isFree(person, start)));
      if (!availability.every(Boolean)) continue;

      for (const room of ROOMS) {
        if (await calendar.isFree(room, start)) {
          const { id } = await calendar.book({
            title: `Interview: ${candidate}`,
            start,
            minutes: 45,
            invitees: panel,
            room,
          });
          booked = { id, room, start };
          break search;
        }
      }
    }

    if (!booked) throw new Error(`No slot suits all ${panel.length} interviewers`);
    return booked;
  },
);
