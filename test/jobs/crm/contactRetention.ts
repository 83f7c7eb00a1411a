import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

type Action = "delete" | "flag" | "keep";

function monthsAgo(months: number): Date {
  const date = new Date();
  date.setUTCMonth(date.getUTCMonth() - months);
  return date;
}

function decide(contact: crm.Contact): Action {
  const disposable = contact.stage === "churned" || contact.stage === "lead";
  if (!disposable || contact.tags.includes("legal-hold")) return "keep";
  const lastActivity = new Date(contact.lastSeenAt ?? contact.consent.updatedAt);
  if (lastActivity < monthsAgo(24)) return "delete";
  return lastActivity < monthsAgo(23) ? "flag" : "keep";
}

// expect proved
export const contactRetention = guaranteed(
  [crm.deletesOnly(["churned", "lead"]), crm.noUpdateAfterDelete()],
  async () => {
    const deleted = new Set<string>();
    let flagged = 0;

    for (const contact of await crm.contacts("inactive")) {
      if (deleted.has(contact.id)) continue;
      switch (decide(contact)) {
        case "delete":
          await crm.deleteContact(contact.id);
          deleted.add(contact.id);
          break;
        case "flag":
          await crm.updateContact(contact.id, { tags: contact.tags.concat("deletion-due") });
          flagged++;
          break;
        case "keep":
          break;
      }
    }
    return { deleted: deleted.size, flagged };
  },
);
