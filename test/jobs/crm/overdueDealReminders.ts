import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const MANAGER = "sales-ops@example.com";
const SUBJECT_LIMIT = 78;

function truncate(text: string, max: number): string {
  return text.length > max ? `${text.slice(0, max - 3)}...` : text;
}

// expect proved
export const overdueDealReminders = guaranteed(
  [crm.mailsOnce(), crm.mailStaysIn("example.com"), crm.subjectAtMost(SUBJECT_LIMIT)],
  async () => {
    const today = new Date().toISOString().split("T")[0];
    const byOwner = new Map<string, crm.Deal[]>();

    for (const deal of await crm.deals()) {
      if (deal.status !== "open" || deal.closesOn >= today) continue;
      const owner = deal.ownerEmail.trim().toLowerCase();
      if (!owner.endsWith("@example.com")) continue;
      if (!byOwner.has(owner)) byOwner.set(owner, []);
      byOwner.get(owner)!.push(deal);
    }

    for (const [owner, overdue] of byOwner) {
      const headline = overdue.length === 1 ? overdue[0].title : `${overdue.length} deals`;
      await crm.sendMail({
        to: owner,
        cc: overdue.some((deal) => deal.value > 50_000) ? [MANAGER] : undefined,
        subject: truncate(`Past the close date: ${headline}`, SUBJECT_LIMIT),
        body: overdue.map((deal) => `* ${deal.title} (due ${deal.closesOn})`).join("\n"),
      });
    }
    return [...byOwner.keys()];
  },
);
