import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const ASSISTANT = "scheduler@acme.example";
const LIMIT = 15;

const isDeserted = ({ attendees }: calendar.CalendarEvent): boolean =>
  attendees.filter((a) => !a.optional).every((a) => a.response === "declined");
const isPlaceholder = ({ title }: calendar.CalendarEvent): boolean => /^(hold|tbd)\b/i.test(title.trim());

function nextWeek(): { from: string; to: string } {
  const now = Date.now();
  return { from: new Date(now).toISOString(), to: new Date(now + 7 * 86_400_000).toISOString() };
}

// expect proved
export const cancelEmptyMeetings = guaranteed(
  [calendar.cancelsOnlyOwn(ASSISTANT), calendar.cancelsAtMost(LIMIT)],
  async () => {
    const upcoming = await calendar.events(nextWeek());
    const doomed = upcoming.filter(
      (event) => event.organizer === ASSISTANT && (isDeserted(event) || isPlaceholder(event)),
    );
    if (doomed.length > LIMIT) {
      throw new RangeError(`Refusing to cancel ${doomed.length} meetings at once`);
    }

    await Promise.all(doomed.map(({ id }) => calendar.cancel(id, "Nobody is coming.")));
    return doomed.map(({ title }) => title);
  },
);
