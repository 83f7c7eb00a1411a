import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const DAILY_BUDGET_MINUTES = 120;
const TRAVEL_MINUTES = new Map([
  ["annex", 10],
  ["harbour", 25],
  ["factory", 45],
]);

function siteOf({ location }: calendar.CalendarEvent): string | undefined {
  if (location?.kind !== "room") return undefined;
  return /^(?<site>[a-z]+)-\d+$/.exec(location.room)?.groups?.site;
}

// expect proved
export const travelTimeBlocks = guaranteed(
  [calendar.minutesAtMost(DAILY_BUDGET_MINUTES), calendar.inviteesAtMost(1), calendar.cancelsAtMost(0)],
  async (who: string, day: string) => {
    const agenda = (await calendar.events({ from: `${day}T00:00:00Z`, to: `${day}T23:59:59Z` }))
      .filter((event) => event.attendees.some((a) => a.email === who && a.response === "accepted"))
      .sort((a, b) => a.start.localeCompare(b.start));

    let blocked = 0;
    let currentSite: string | undefined;
    for (const event of agenda) {
      const site = siteOf(event);
      if (!site || site === currentSite) continue;
      currentSite = site;

      const minutes = TRAVEL_MINUTES.get(site);
      if (minutes === undefined || blocked + minutes > DAILY_BUDGET_MINUTES) continue;
      const start = new Date(Date.parse(event.start) - minutes * 60_000).toISOString();
      if (await calendar.isFree(who, start)) {
        await calendar.book({ title: `Travel to ${site}`, start, minutes, invitees: [who] });
        blocked += minutes;
      }
    }
    return blocked;
  },
);
