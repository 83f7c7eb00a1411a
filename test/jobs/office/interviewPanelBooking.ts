import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const ROOMS = ["room-3a", "room-3b", "room-4c"];
const MAX_PANEL = 4;

interface InterviewRequest {
  role: string;
  candidateEmail: string;
  panel: string[];
  slots: string[];
  onsite: boolean;
}

async function freeRoom(start: string): Promise<string | undefined> {
  for (const room of ROOMS) {
    if (await calendar.isFree(room, start)) return room;
  }
  return undefined;
}

// expect proved
export const interviewPanelBooking = guaranteed(
  [calendar.roomWasFree(), calendar.booksAtMost(1), calendar.inviteesAtMost(MAX_PANEL + 1)],
  async ({ role, candidateEmail, panel, slots, onsite }: InterviewRequest) => {
    if (panel.length === 0 || panel.length > MAX_PANEL)
      throw new RangeError(`A panel has 1 to ${MAX_PANEL} interviewers`);

    for (const start of slots) {
      const availability = await Promise.all(panel.map((interviewer) => calendar.isFree(interviewer, start)));
      if (!availability.every(Boolean)) continue;

      const room = onsite ? await freeRoom(start) : undefined;
      if (onsite && !room) continue;

      const { id } = await calendar.book({
        title: `Interview: ${role}`,
        start,
        minutes: 60,
        invitees: [...panel, candidateEmail],
        room,
      });
      return { id, start, room };
    }
    return null;
  },
);
