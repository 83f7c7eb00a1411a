import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

interface NewHire {
  workEmail: string;
  personalEmail: string;
  startsOn: string;
  engineering: boolean;
}

const SESSIONS = [
  { title: "Laptop and accounts", day: 0, hour: 9, minutes: 60, host: "it@example.com", engineersOnly: false },
  { title: "Benefits and payroll", day: 0, hour: 14, minutes: 45, host: "people@example.com", engineersOnly: false },
  { title: "Security basics", day: 1, hour: 10, minutes: 30, host: "security@example.com", engineersOnly: false },
  { title: "Architecture tour", day: 2, hour: 11, minutes: 90, host: "platform@example.com", engineersOnly: true },
];

function slot(firstDay: string, day: number, hour: number): string {
  const date = new Date(firstDay);
  date.setUTCDate(date.getUTCDate() + day);
  date.setUTCHours(hour, 0, 0, 0);
  return date.toISOString();
}

// expect proved
export const onboardingSessions = guaranteed(
  [calendar.invitesOnly("example.com"), calendar.booksAtMost(4), calendar.minutesAtMost(240)],
  async (hire: NewHire) => {
    if (!hire.workEmail.endsWith("@example.com")) throw new Error("The work account has not been created yet");

    const booked = await Promise.all(
      SESSIONS.filter((session) => hire.engineering || !session.engineersOnly).map((session) =>
        calendar.book({
          title: `Onboarding: ${session.title}`,
          start: slot(hire.startsOn, session.day, session.hour),
          minutes: session.minutes,
          invitees: [hire.workEmail, session.host],
        }),
      ),
    );
    return booked.map(({ id }) => id);
  },
);
