import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";
import * as storage from "../trusted/storage.js";

const SOFT_BOUNCE_LIMIT = 3;
const MAX_CHANGES = 200;

function undeliverable(report: string): Set<string> {
  const soft = new Map<string, number>();
  const dead = new Set<string>();
  for (const line of report.split(/\r?\n/).slice(1)) {
    const [address, code] = line.split(",").map((cell) => cell.trim().toLowerCase());
    if (!address || !code) continue;
    const strikes = (soft.get(address) ?? 0) + 1;
    soft.set(address, strikes);
    if (code.startsWith("5") || strikes >= SOFT_BOUNCE_LIMIT) dead.add(address);
  }
  return dead;
}

// expect proved
export const processBounceReport = guaranteed(
  [crm.deletesOnly(["lead"]), crm.keepsAddresses(), crm.noUpdateAfterDelete(), crm.updatesAtMost(MAX_CHANGES)],
  async (day: string) => {
    const dead = undeliverable(await storage.read(`mail/bounces/${day}.csv`));
    const affected = (await crm.contacts("all"))
      .filter(({ email }) => dead.has(email.toLowerCase()))
      .slice(0, MAX_CHANGES);

    const leads = affected.filter(({ stage }) => stage === "lead");
    const others = affected.filter(({ stage }) => stage !== "lead");

    await Promise.all(
      others.map(({ id, tags }) => crm.updateContact(id, { tags: [...new Set([...tags, "bounced"])], score: 0 })),
    );
    for (const lead of leads) {
      await crm.deleteContact(lead.id);
    }
    return { tagged: others.length, deleted: leads.length };
  },
);
