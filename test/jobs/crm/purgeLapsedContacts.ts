import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";
import * as storage from "../trusted/storage.js";

function monthsAgo(months: number): Date {
  const date = new Date();
  date.setUTCMonth(date.getUTCMonth() - months);
  return date;
}

function isPastRetention(contact: crm.Contact): boolean {
  const lastActivity = new Date(contact.lastSeenAt ?? contact.consent.updatedAt);
  switch (contact.stage) {
    case "lead":
      return lastActivity < monthsAgo(12);
    case "churned":
      return lastActivity < monthsAgo(36);
    default:
      return false;
  }
}

// expect proved
export const purgeLapsedContacts = guaranteed(
  [crm.deletesOnly(["lead", "churned"]), storage.writesUnder("audit/"), storage.neverPublic()],
  async () => {
    const lapsed = (await crm.contacts("inactive")).filter((c) => isPastRetention(c) && !c.tags.includes("legal-hold"));
    const results = await Promise.allSettled(lapsed.map(({ id }) => crm.deleteContact(id)));

    const log = lapsed.map(({ id, stage }, i) => ({ id, stage, deleted: results[i].status === "fulfilled" }));
    await storage.write(`audit/retention/${new Date().toISOString()}.json`, JSON.stringify(log, null, 2), {
      acl: "private",
      contentType: "application/json",
    });
    return log.filter((entry) => entry.deleted).length;
  },
);
