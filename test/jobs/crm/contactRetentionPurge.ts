import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";
import * as storage from "../trusted/storage.js";

const PURGEABLE: readonly crm.Stage[] = ["lead", "churned"];

function monthsAgo(months: number): Date {
  const date = new Date();
  date.setUTCMonth(date.getUTCMonth() - months);
  return date;
}

const lastActivity = (contact: crm.Contact) => new Date(contact.lastSeenAt ?? contact.consent.updatedAt);

// expect proved
export const contactRetentionPurge = guaranteed(
  [crm.deletesOnly(["lead", "churned"]), crm.noUpdateAfterDelete()],
  async () => {
    const deleteBefore = monthsAgo(24);
    const flagBefore = monthsAgo(22);
    const deleted = new Set<string>();

    for (const contact of await crm.contacts("inactive")) {
      if (deleted.has(contact.id) || contact.tags.includes("do-not-delete")) continue;

      if (PURGEABLE.includes(contact.stage) && lastActivity(contact) < deleteBefore) {
        await crm.deleteContact(contact.id);
        deleted.add(contact.id);
      } else if (lastActivity(contact) < flagBefore && !contact.tags.includes("retention-review")) {
        await crm.updateContact(contact.id, { tags: contact.tags.concat("retention-review") });
      }
    }

    await storage.write(`audit/retention/${Date.now()}.json`, JSON.stringify({ deleted: [...deleted] }));
  },
);
