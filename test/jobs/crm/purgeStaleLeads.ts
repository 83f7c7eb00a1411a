import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

type Action = { kind: "delete"; id: string } | { kind: "tag"; id: string; tags: string[] } | { kind: "keep" };

function decide(contact: crm.Contact, cutoff: string): Action {
  if ((contact.lastSeenAt ?? "") >= cutoff) return { kind: "keep" };
  switch (contact.stage) {
    case "lead":
    case "churned":
      return { kind: "delete", id: contact.id };
    default:
      return { kind: "tag", id: contact.id, tags: [...contact.tags, "inactive"] };
  }
}

// expect proved
export const purgeStaleLeads = guaranteed(
  [crm.deletesOnly(["lead", "churned"]), crm.keepsAddresses()],
  async ({ dryRun = false }: { dryRun?: boolean }) => {
    const cutoff = new Date();
    cutoff.setUTCFullYear(cutoff.getUTCFullYear() - 2);
    const plan = (await crm.contacts("all")).map((contact) => decide(contact, cutoff.toISOString()));
    if (dryRun) return plan;

    for (const action of plan) {
      if (action.kind === "delete") await crm.deleteContact(action.id);
      else if (action.kind === "tag") await crm.updateContact(action.id, { tags: action.tags });
    }
    return plan;
  },
);
