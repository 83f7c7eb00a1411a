import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const INBOUND = "inbound@example.com";
const EMEA = "sales-emea@example.com";
const APAC = "sales-apac@example.com";
const ENTERPRISE = "sales-enterprise@example.com";

const OWNER_BY_TLD = new Map([
  ["de", EMEA],
  ["fr", EMEA],
  ["uk", EMEA],
  ["jp", APAC],
  ["au", APAC],
]);

function ownerFor(contact: crm.Contact): string {
  if ((contact.company?.seats ?? 0) >= 500) return ENTERPRISE;
  const tld = contact.email.split(".").at(-1)?.toLowerCase() ?? "";
  return OWNER_BY_TLD.get(tld) ?? INBOUND;
}

// expect proved
export const territoryAssignment = guaranteed(
  [crm.assignsOnly([INBOUND, EMEA, APAC, ENTERPRISE]), crm.keepsAddresses(), crm.updatesAtMost(500)],
  async ({ dryRun = false }: { dryRun?: boolean } = {}) => {
    const plan = (await crm.contacts("new-leads"))
      .filter((contact) => contact.ownerEmail === null)
      .map((contact) => ({
        id: contact.id,
        patch: { ownerEmail: ownerFor(contact), tags: [...contact.tags, "auto-routed"] },
      }));

    if (!dryRun) {
      for (const { id, patch } of plan) await crm.updateContact(id, patch);
    }
    return plan;
  },
);
