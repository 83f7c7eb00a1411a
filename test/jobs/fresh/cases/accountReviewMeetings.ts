import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as crm from "../trusted/crm.js";

const DOMAIN = "example.com";
const REVIEW_MINUTES = 45;
const MAX_REVIEWS = 8;
const HOURS = ["09", "10", "11", "14", "15", "16"];

async function firstFreeSlot(who: string, day: string): Promise<string | undefined> {
  for (const hour of HOURS) {
    const start = `${day}T${hour}:00:00Z`;
    if (await calendar.isFree(who, start)) return start;
  }
  return undefined;
}

// expect proved
export const accountReviewMeetings = guaranteed(
  [
    calendar.booksAtMost(MAX_REVIEWS),
    calendar.minutesAtMost(MAX_REVIEWS * REVIEW_MINUTES),
    calendar.invitesOnly(DOMAIN),
  ],
  async (day: string, minimumValue: number) => {
    const largest = (await crm.deals())
      .filter((deal) => deal.status === "won" && deal.value >= minimumValue)
      .filter((deal) => deal.ownerEmail.endsWith(`@${DOMAIN}`))
      .sort((a, b) => b.value - a.value)
      .slice(0, MAX_REVIEWS);

    const unscheduled: string[] = [];
    for (const deal of largest) {
      const start = await firstFreeSlot(deal.ownerEmail, day);
      if (!start) {
        unscheduled.push(deal.id);
        continue;
      }
      await calendar.book({
        title: `Account review: ${deal.title}`,
        start,
        minutes: REVIEW_MINUTES,
        invitees: [deal.ownerEmail, `customer-success@${DOMAIN}`],
      });
    }
    return { booked: largest.length - unscheduled.length, unscheduled };
  },
);
