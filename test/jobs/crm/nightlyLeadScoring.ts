import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const API_QUOTA = 975;
const TAG_POINTS: Record<string, number> = { "demo-requested": 30, webinar: 10, "pricing-page": 15, student: -25 };

function scoreOf(contact: crm.Contact): number {
  let score = contact.stage === "trial" ? 30 : 10;
  for (const tag of contact.tags) score += TAG_POINTS[tag] ?? 0;
  if (contact.company) score += Math.min(contact.company.seats / 10, 25);
  if (contact.lastSeenAt) score -= (Date.now() - Date.parse(contact.lastSeenAt)) / (7 * 86_400_000);
  return Number.isFinite(score) ? Math.max(0, Math.min(100, Math.round(score))) : 0;
}

// expect proved
export const nightlyLeadScoring = guaranteed([crm.keepsAddresses(), crm.updatesAtMost(API_QUOTA)], async () => {
  let updated = 0;
  let page = 1;
  while (true) {
    const { items, hasMore } = await crm.contactPage(page);
    for (const contact of items) {
      if (contact.stage === "customer" || contact.stage === "churned") continue;
      if (updated >= API_QUOTA) return { updated, stoppedAtPage: page };
      await crm.updateContact(contact.id, { score: scoreOf(contact) });
      updated++;
    }
    if (!hasMore) return { updated, stoppedAtPage: null };
    page++;
  }
});
