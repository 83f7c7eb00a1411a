import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SALES_LEAD = "sales-lead@acme.example";

function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// expect proved
export const pipelineDigest = guaranteed([crm.mailStaysIn("acme.example"), crm.mailsOnce()], async () => {
  const open = (await crm.deals()).filter((deal) => deal.status === "open");

  for (const [owner, owned] of groupBy(open, (deal) => deal.ownerEmail)) {
    if (!owner.endsWith("@acme.example")) {
      console.warn(`Skipping outside owner ${owner}`);
      continue;
    }
    const total = owned.reduce((sum, deal) => sum + deal.value, 0);
    const rows = owned.map((deal) => `${deal.title.padEnd(40)} ${deal.closesOn}`);
    await crm.sendMail({
      to: owner,
      cc: total > 100_000 ? [SALES_LEAD] : [],
      subject: `${owned.length} open deals`,
      body: rows.join("\n"),
    });
  }
});
