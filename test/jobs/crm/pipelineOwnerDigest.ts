import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SALES_OPS = "sales-ops@example.com";

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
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
export const pipelineOwnerDigest = guaranteed([crm.mailStaysIn("example.com"), crm.mailsOnce()], async () => {
  const today = new Date().toISOString().slice(0, 10);
  const open = (await crm.deals()).filter((deal) => deal.status === "open");

  for (const [owner, deals] of groupBy(open, (deal) => deal.ownerEmail.toLowerCase())) {
    if (!owner.endsWith("@example.com")) continue;

    const slipped = deals.filter((deal) => deal.closesOn < today);
    const lines = deals
      .toSorted((a, b) => b.value - a.value)
      .map((deal) => `- ${deal.title}: $${deal.value.toLocaleString("en-US")}, closes ${deal.closesOn}`);

    await crm.sendMail({
      to: owner,
      cc: slipped.length > 3 ? [SALES_OPS] : undefined,
      subject: `${deals.length} open deals, ${slipped.length} past their close date`,
      body: lines.join("\n"),
    });
  }
});
