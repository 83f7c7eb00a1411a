import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

interface NewHire {
  email: string;
  team: string;
  startDate: string;
  buddy?: string;
}

const SESSIONS = [
  { title: "Laptop and accounts", day: 0, hour: 9, minutes: 60, host: "it@example.com" },
  { title: "Benefits overview", day: 0, hour: 14, minutes: 45, host: "people@example.com" },
  { title: "Security basics", day: 1, hour: 10, minutes: 90, host: "security@example.com" },
  { title: "Product tour", day: 2, hour: 11, minutes: 45, host: "product@example.com" },
];

const isStaff = (email: string | undefined): email is string => !!email && email.endsWith("@example.com");

function slot(startDate: string, workingDays: number, hour: number): string {
  const date = new Date(startDate);
  for (let left = workingDays; left > 0;) {
    date.setUTCDate(date.getUTCDate() + 1);
    if (date.getUTCDay() !== 0 && date.getUTCDay() !== 6) left--;
  }
  date.setUTCHours(hour, 0, 0, 0);
  return date.toISOString();
}

// expect proved
export const scheduleOnboarding = guaranteed(
  [calendar.invitesOnly("example.com"), calendar.minutesAtMost(240), calendar.booksAtMost(4)],
  async (hire: NewHire) => {
    if (!isStaff(hire.email)) throw new Error("Create the work account before scheduling onboarding");
    const people = [hire.email, hire.buddy].filter(isStaff);

    const booked = await Promise.all(
      SESSIONS.map(({ title, day, hour, minutes, host }) =>
        calendar.book({
          title: `${title} (${hire.team})`,
          start: slot(hire.startDate, day, hour),
          minutes,
          invitees: [host, ...people],
        }),
      ),
    );
    return booked.map(({ id }) => id);
  },
);
