import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const CEREMONIES = [
  { title: "Sprint planning", day: 0, hour: 10, minutes: 90 },
  { title: "Backlog refinement", day: 7, hour: 14, minutes: 60 },
  { title: "Sprint review", day: 11, hour: 13, minutes: 45 },
  { title: "Retrospective", day: 11, hour: 15, minutes: 45 },
];
const ROOMS = ["Atlas", "Borealis", "Cedar"];

async function firstFreeRoom(start: string): Promise<string | undefined> {
  for (const room of ROOMS) {
    if (await calendar.isFree(room, start)) return room;
  }
  return undefined;
}

// expect proved
export const sprintCeremonies = guaranteed(
  [calendar.roomWasFree(), calendar.minutesAtMost(240), calendar.invitesOnly("example.com")],
  async (monday: string, usernames: string[]) => {
    const invitees = usernames.map((name) => `${name.trim().toLowerCase()}@example.com`);
    const ids: string[] = [];
    for (const { title, day, hour, minutes } of CEREMONIES) {
      const when = new Date(monday);
      when.setUTCDate(when.getUTCDate() + day);
      when.setUTCHours(hour, 0, 0, 0);
      const start = when.toISOString();
      const { id } = await calendar.book({ title, start, minutes, invitees, room: await firstFreeRoom(start) });
      ids.push(id);
    }
    return ids;
  },
);
