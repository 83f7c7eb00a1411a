import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const DOMAIN = "example.com";
const ROOM = "training-room";
const COHORT_SIZE = 12;
const MAX_SESSIONS = 6;

// expect proved
export const firstAidCohorts = guaranteed(
  [
    calendar.inviteesAtMost(COHORT_SIZE),
    calendar.invitesOnly(DOMAIN),
    calendar.roomWasFree(),
    calendar.booksAtMost(MAX_SESSIONS),
  ],
  async (volunteers: string[], candidateStarts: string[]) => {
    const waiting = [...new Set(volunteers.map((email) => email.trim().toLowerCase()))].filter((email) =>
      email.endsWith(`@${DOMAIN}`),
    );

    const sessions: { id: string; start: string; size: number }[] = [];
    for (const start of candidateStarts.toSorted()) {
      if (waiting.length === 0 || sessions.length >= MAX_SESSIONS) break;
      if (!(await calendar.isFree(ROOM, start))) continue;

      const invitees = waiting.splice(0, COHORT_SIZE);
      const { id } = await calendar.book({
        title: `First aid training, group ${sessions.length + 1}`,
        start,
        minutes: 180,
        invitees,
        room: ROOM,
      });
      sessions.push({ id, start, size: invitees.length });
    }
    return { sessions, waitlist: waiting };
  },
);
