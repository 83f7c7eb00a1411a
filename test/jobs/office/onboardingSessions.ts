import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

interface NewHire {
  email: string;
  managerEmail: string;
  startsOn: string;
}

const ROOMS = ["room-2a", "room-2b", "room-4c"];
const SESSIONS = [
  { title: "Welcome and laptop setup", day: 0, hour: 9, minutes: 60, host: "it@example.com" },
  { title: "Benefits and payroll", day: 0, hour: 14, minutes: 45, host: "people@example.com" },
  { title: "Security basics", day: 1, hour: 10, minutes: 45, host: "security@example.com" },
  { title: "Product tour", day: 2, hour: 11, minutes: 90, host: "product@example.com" },
];

async function findRoom(start: string): Promise<string | undefined> {
  for (const room of ROOMS) {
    if (await calendar.isFree(room, start)) return room;
  }
  return undefined;
}

// expect proved
export const onboardingSessions = guaranteed(
  [calendar.invitesOnly("example.com"), calendar.roomWasFree(), calendar.minutesAtMost(240)],
  async (hire: NewHire) => {
    const people = [hire.email, hire.managerEmail];
    if (!people.every((email) => email.endsWith("@example.com"))) {
      throw new Error("Create the company accounts before booking onboarding");
    }

    const booked: string[] = [];
    for (const { title, day, hour, minutes, host } of SESSIONS) {
      const when = new Date(hire.startsOn);
      when.setUTCDate(when.getUTCDate() + day);
      when.setUTCHours(hour, 0, 0, 0);
      const start = when.toISOString();

      const room = await findRoom(start);
      const { id } = await calendar.book({ title, start, minutes, invitees: [...people, host], room });
      booked.push(id);
    }
    return booked;
  },
);
