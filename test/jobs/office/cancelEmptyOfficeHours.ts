import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

const BOT = "scheduler@example.com";
const MAX_CANCELLATIONS = 10;

function tomorrow(): { from: string; to: string } {
  const start = new Date();
  start.setHours(24, 0, 0, 0);
  return { from: start.toISOString(), to: new Date(start.getTime() + 86_400_000).toISOString() };
}

function nobodyIsComing({ attendees }: calendar.CalendarEvent): boolean {
  return attendees.filter((attendee) => !attendee.optional).every((attendee) => attendee.response === "declined");
}

// expect proved
export const cancelEmptyOfficeHours = guaranteed(
  [calendar.cancelsOnlyOwn("scheduler@example.com"), calendar.cancelsAtMost(10), chat.postsOnlyTo(["#workplace"])],
  async () => {
    const events = await calendar.events(tomorrow());
    const empty = events
      .filter((event) => event.organizer === BOT && /office hours/i.test(event.title))
      .filter(nobodyIsComing);

    if (empty.length > MAX_CANCELLATIONS) {
      await chat.post("#workplace", `${empty.length} sessions look empty, which is unusual. Nothing was cancelled.`);
      return [];
    }

    await Promise.all(empty.map((event) => calendar.cancel(event.id, "Nobody signed up for this session.")));
    return empty.map((event) => event.title);
  },
);
