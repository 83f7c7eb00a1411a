import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const COMPANY_DOMAIN = "example.com";
const SALES_OPS = `sales-ops@${COMPANY_DOMAIN}`;
const BIG_DEAL = 50_000;

const describe = (deal: crm.Deal) => `* ${deal.title} (${deal.value.toLocaleString("en-US")}), due ${deal.closesOn}`;

// expect proved
export const overdueDealReminders = guaranteed([crm.mailStaysIn("example.com"), crm.mailsOnce()], async () => {
  const today = new Date().toISOString().split("T")[0];
  const byOwner = new Map<string, crm.Deal[]>();

  for (const deal of await crm.deals()) {
    if (deal.status !== "open" || deal.closesOn >= today) continue;
    const owner = deal.ownerEmail.toLowerCase();
    byOwner.set(owner, [...(byOwner.get(owner) ?? []), deal]);
  }

  const partners: string[] = [];
  for (const [owner, deals] of byOwner) {
    if (!owner.endsWith(`@${COMPANY_DOMAIN}`)) {
      partners.push(owner);
      continue;
    }
    await crm.sendMail({
      to: owner,
      cc: deals.some((deal) => deal.value >= BIG_DEAL) ? [SALES_OPS] : undefined,
      subject: `${deals.length} deal${deals.length === 1 ? " is" : "s are"} past the close date`,
      body: `Please update these:\n${deals.map(describe).join("\n")}`,
    });
  }
  return { owners: byOwner.size - partners.length, partners };
});
