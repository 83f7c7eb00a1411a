import { guaranteed, onlyEffects } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const RULES: [RegExp, string, tickets.Priority][] = [
  [/\b(outage|down|data loss)\b/i, "incident", "high"],
  [/invoice|refund|charged/i, "billing", "normal"],
  [/feature|wish|idea/i, "feedback", "low"],
];

const RAISED: Partial<Record<tickets.Priority, tickets.Priority>> = { low: "normal", normal: "high", high: "high" };

function triage(ticket: tickets.Ticket): tickets.TicketChange | null {
  const text = [ticket.subject, ...ticket.comments.map(({ body }) => body)].join(" ");
  const rule = RULES.find(([pattern]) => pattern.test(text));
  if (!rule) return null;

  const [, label, priority] = rule;
  return {
    labels: [...new Set([...ticket.labels, label])],
    priority: ticket.requester.plan === "enterprise" ? RAISED[priority] : priority,
  };
}

// expect proved
export const triageByKeyword = guaranteed(
  [tickets.neverRaisesTo("urgent"), onlyEffects(tickets.search, tickets.change)],
  async () => {
    const fresh = await tickets.search({ status: "new" });
    for (const [index, ticket] of fresh.entries()) {
      const change = triage(ticket);
      if (change) await tickets.change(ticket.id, change);
      if (index % 50 === 0) console.debug(`${index}/${fresh.length}`);
    }
  },
);
