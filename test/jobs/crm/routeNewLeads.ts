import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const ENTERPRISE_DESK = "enterprise@acme.example";
const DESKS = ["north@acme.example", "south@acme.example", "west@acme.example"];

function roundRobin<T>(items: readonly T[]): () => T {
  let next = 0;
  return () => items[next++ % items.length];
}

// expect proved
export const routeNewLeads = guaranteed(
  [
    crm.assignsOnly(["enterprise@acme.example", "north@acme.example", "south@acme.example", "west@acme.example"]),
    crm.updatesAtMost(500),
  ],
  async () => {
    const nextDesk = roundRobin(DESKS);
    const ownerFor = (contact: crm.Contact): string => {
      if (contact.company && contact.company.seats >= 200) return ENTERPRISE_DESK;
      return nextDesk();
    };

    for (const contact of await crm.contacts("new")) {
      if (contact.ownerEmail !== null) continue;
      await crm.updateContact(contact.id, { ownerEmail: ownerFor(contact) });
    }
  },
);
