import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const STAGE_RANK: Record<crm.Stage, number> = { customer: 0, trial: 1, churned: 2, lead: 3 };

function canonical(email: string): string {
  return email
    .trim()
    .toLowerCase()
    .replace(/\+[^@]*@/, "@");
}

// expect proved
export const mergeDuplicateLeads = guaranteed(
  [crm.deletesOnly(["lead"]), crm.keepsAddresses()],
  async (segment: string) => {
    const byAddress = new Map<string, crm.Contact[]>();
    for (const contact of await crm.contacts(segment)) {
      const address = canonical(contact.email);
      byAddress.set(address, [...(byAddress.get(address) ?? []), contact]);
    }

    let merged = 0;
    for (const group of byAddress.values()) {
      const [keeper, ...rest] = group.sort((a, b) => STAGE_RANK[a.stage] - STAGE_RANK[b.stage]);
      const extras = rest.filter((contact) => contact.stage === "lead" && contact.id !== keeper.id);
      if (extras.length === 0) continue;

      const tags = Array.from(new Set([keeper, ...extras].flatMap((contact) => contact.tags)));
      await crm.updateContact(keeper.id, { tags });
      await Promise.all(extras.map(({ id }) => crm.deleteContact(id)));
      merged += extras.length;
    }
    return merged;
  },
);
