import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const MAX_PAGES = 20;
const TAG_POINTS = new Map([
  ["demo-requested", 30],
  ["pricing-page", 15],
  ["webinar", 10],
  ["bounced", -40],
]);
const FREE_MAIL = /@(mail|inbox)\.example\.com$/i;

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

function scoreOf(contact: crm.Contact): number {
  let score = contact.stage === "trial" ? 25 : 5;
  for (const tag of contact.tags) score += TAG_POINTS.get(tag) ?? 0;
  if (FREE_MAIL.test(contact.email)) score -= 10;

  const seats = contact.company?.seats ?? 0;
  if (seats >= 500) score += 30;
  else if (seats >= 50) score += 15;

  return clamp(score, 0, 100);
}

// expect proved
export const leadScoring = guaranteed([crm.keepsAddresses(), crm.updatesAtMost(1000)], async () => {
  let scored = 0;
  for (let page = 1; page <= MAX_PAGES; page++) {
    const { items, hasMore } = await crm.contactPage(page);
    const prospects = items.filter((contact) => ["lead", "trial"].includes(contact.stage));
    await Promise.all(prospects.map((contact) => crm.updateContact(contact.id, { score: scoreOf(contact) })));
    scored += prospects.length;
    if (!hasMore) break;
  }
  return { scored };
});
