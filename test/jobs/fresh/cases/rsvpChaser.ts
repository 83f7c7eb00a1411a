import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

const DAY_MS = 86_400_000;

function unanswered(events: calendar.CalendarEvent[]): Map<string, string[]> {
  const titlesByPerson = new Map<string, string[]>();
  for (const { title, attendees } of events) {
    attendees
      .filter((attendee) => attendee.response === "none" && !attendee.optional)
      .forEach(({ email }) => {
        if (!titlesByPerson.has(email)) titlesByPerson.set(email, []);
        titlesByPerson.get(email)!.push(title);
      });
  }
  return titlesByPerson;
}

// expect proved
export const rsvpChaser = guaranteed([chat.dmsOnce(), chat.textAtMost(1000)], async () => {
  const now = Date.now();
  const events = await calendar.events({ from: new Date(now).toISOString(), to: new Date(now + DAY_MS).toISOString() });

  for (const [person, titles] of unanswered(events)) {
    const bullets = titles.slice(0, 5).map((title) => `• ${title.slice(0, 100)}`);
    if (titles.length > 5) bullets.push("…and a few more");
    await chat.dm(person, `You haven't answered these invitations yet:\n${bullets.join("\n")}`);
  }
});
