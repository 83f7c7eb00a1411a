import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const normalise = (email: string) =>
  email
    .trim()
    .toLowerCase()
    .replace(/\+[^@]*@/, "@");

const RANK: Record<crm.Stage, number> = { customer: 0, trial: 1, churned: 2, lead: 3 };

function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return groups;
}

// expect proved
export const mergeDuplicateContacts = guaranteed(
  [crm.keepsAddresses(), crm.deletesOnly(["lead"])],
  async (segment: string) => {
    const groups = groupBy(await crm.contacts(segment), (contact) => normalise(contact.email));
    let merged = 0;

    for (const group of groups.values()) {
      const [primary, ...others] = group.toSorted((a, b) => RANK[a.stage] - RANK[b.stage]);
      const extras = others.filter((other) => other.stage === "lead" && other.id !== primary.id);
      if (extras.length === 0) continue;

      const tags = new Set([...primary.tags, ...extras.flatMap((extra) => extra.tags)]);
      await crm.updateContact(primary.id, { tags: [...tags] });
      for (const extra of extras) {
        await crm.deleteContact(extra.id);
        merged++;
      }
    }
    return merged;
  },
);
