import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

interface Incident {
  key: string;
  severity: 1 | 2 | 3;
  responders: string[];
}

const FACILITATOR = "reliability@example.com";
const ROOM = "3F-boardroom";

function candidateSlots(days: number): string[] {
  return Array.from({ length: days }, (_, i) => new Date(Date.now() + (i + 1) * 86_400_000))
    .filter((date) => ![0, 6].includes(date.getUTCDay()))
    .flatMap((date) => ["10", "13", "15"].map((hour) => `${date.toISOString().slice(0, 10)}T${hour}:00:00Z`));
}

// expect proved
export const bookIncidentReview = guaranteed(
  [calendar.booksAtMost(1), calendar.inviteesAtMost(8), calendar.roomWasFree()],
  async (incident: Incident) => {
    const invitees = Array.from(new Set([FACILITATOR, ...incident.responders])).slice(0, 8);

    for (const start of candidateSlots(7)) {
      const [roomFree, ...peopleFree] = await Promise.all([
        calendar.isFree(ROOM, start),
        ...invitees.map((who) => calendar.isFree(who, start)),
      ]);
      if (!roomFree || !peopleFree.every(Boolean)) continue;

      const { id } = await calendar.book({
        title: `Review: ${incident.key}`,
        start,
        minutes: incident.severity === 1 ? 90 : 45,
        invitees,
        room: ROOM,
      });
      return { id, start };
    }

    await chat.post("#incidents", `No common slot this week for the ${incident.key} review.`);
    return null;
  },
);
