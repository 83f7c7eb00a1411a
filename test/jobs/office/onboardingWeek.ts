import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const AGENDA = [
  { title: "Office tour", day: 0, minutes: 30, host: "office" },
  { title: "Laptop set-up", day: 0, minutes: 60, host: "it" },
  { title: "Security basics", day: 1, minutes: 45, host: "security" },
  { title: "Architecture", day: 2, minutes: 90, host: "platform", engineersOnly: true },
];

function addDays(iso: string, days: number): string {
  const date = new Date(iso);
  date.setUTCDate(date.getUTCDate() + days);
  return date.toISOString();
}

const address = (handle: string): string => `${handle.toLowerCase()}@acme.example`;

// expect proved
export const onboardingWeek = guaranteed(
  [calendar.minutesAtMost(240), calendar.invitesOnly("acme.example")],
  async (hire: { handle: string; startsAt: string; role: "engineer" | "other"; buddy?: string }) => {
    const ids: string[] = [];
    for (const { title, day, minutes, host, engineersOnly } of AGENDA) {
      if (engineersOnly && hire.role !== "engineer") continue;
      const invitees = [hire.handle, host, ...(hire.buddy ? [hire.buddy] : [])].map(address);
      const event = await calendar.book({ title, start: addDays(hire.startsAt, day), minutes, invitees });
      ids.push(event.id);
    }
    return ids;
  },
);
