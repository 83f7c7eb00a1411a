import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const MAX_PAGES = 40;

const RULES: { points: number; applies: (contact: crm.Contact) => boolean }[] = [
  { points: 30, applies: (c) => c.stage === "trial" },
  { points: 25, applies: (c) => (c.company?.seats ?? 0) >= 50 },
  { points: 35, applies: (c) => c.tags.includes("demo-requested") },
  { points: 20, applies: (c) => c.tags.some((tag) => tag.startsWith("webinar-")) },
  { points: -40, applies: (c) => /^(info|admin|noreply)@/i.test(c.email) },
];

const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));

function scoreOf(contact: crm.Contact): number {
  const raw = RULES.reduce((total, rule) => (rule.applies(contact) ? total + rule.points : total), 10);
  return clamp(raw, 0, 100);
}

// expect proved
export const rescoreLeads = guaranteed([crm.keepsAddresses(), crm.updatesAtMost(2000)], async () => {
  let updated = 0;
  for (let page = 1; page <= MAX_PAGES; page++) {
    const { items, hasMore } = await crm.contactPage(page);
    const prospects = items.filter(({ stage }) => stage === "lead" || stage === "trial");

    await Promise.all(prospects.map((contact) => crm.updateContact(contact.id, { score: scoreOf(contact) })));
    updated += prospects.length;
    if (!hasMore) break;
  }
  return updated;
});
