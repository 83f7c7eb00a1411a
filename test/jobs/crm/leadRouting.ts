import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const ENTERPRISE_DESK = "enterprise@example.com";
const ROTA = ["sales-east@example.com", "sales-west@example.com", "sales-emea@example.com"];
const DAILY_LIMIT = 150;

const needsOwner = ({ ownerEmail }: crm.Contact): boolean =>
  ownerEmail === null || (ownerEmail !== ENTERPRISE_DESK && !ROTA.includes(ownerEmail));

// expect proved
export const leadRouting = guaranteed(
  [
    crm.assignsOnly([ENTERPRISE_DESK, "sales-east@example.com", "sales-west@example.com", "sales-emea@example.com"]),
    crm.keepsAddresses(),
    crm.updatesAtMost(DAILY_LIMIT),
  ],
  async () => {
    const leads = (await crm.contacts("inbound")).filter((contact) => contact.stage === "lead" && needsOwner(contact));
    const tally: Record<string, number> = {};
    let turn = 0;

    for (const lead of leads.slice(0, DAILY_LIMIT)) {
      const isLarge = (lead.company?.seats ?? 0) >= 250;
      const owner = isLarge ? ENTERPRISE_DESK : ROTA[turn++ % ROTA.length];
      const patch: crm.ContactPatch = { ownerEmail: owner };
      if (isLarge) patch.tags = Array.from(new Set([...lead.tags, "enterprise"]));

      await crm.updateContact(lead.id, patch);
      tally[owner] = (tally[owner] ?? 0) + 1;
    }

    console.table(tally);
    return tally;
  },
);
