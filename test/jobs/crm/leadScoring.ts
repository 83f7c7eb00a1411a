import { guaranteed, onlyEffects } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SIGNALS: { points: number; applies: (contact: crm.Contact) => boolean }[] = [
  { points: 40, applies: (c) => c.stage === "trial" },
  { points: 30, applies: (c) => (c.company?.seats ?? 0) >= 50 },
  { points: 25, applies: (c) => c.tags.includes("demo-requested") },
  { points: 15, applies: (c) => !/@(gmail|outlook|yahoo)\./i.test(c.email) },
];

function scoreOf(contact: crm.Contact): number {
  const points = SIGNALS.filter((signal) => signal.applies(contact)).reduce((sum, signal) => sum + signal.points, 0);
  return Math.min(100, points);
}

// expect proved
export const leadScoring = guaranteed(
  [crm.keepsAddresses(), crm.updatesAtMost(1000), onlyEffects(crm.contactPage, crm.updateContact)],
  async () => {
    for (let page = 1; page <= 20; page++) {
      const { items, hasMore } = await crm.contactPage(page);
      await Promise.all(items.map((contact) => crm.updateContact(contact.id, { score: scoreOf(contact) })));
      if (!hasMore) break;
    }
  },
);
