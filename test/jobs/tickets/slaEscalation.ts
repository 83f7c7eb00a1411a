import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as tickets from "../trusted/tickets.js";

// Only a person may declare a ticket urgent.
const BUMP: Partial<Record<tickets.Priority, tickets.Priority>> = { low: "normal", normal: "high" };
const ACTIVE: tickets.Status[] = ["new", "open"];

function formatMinutes(minutes: number): string {
  const hours = Math.floor(minutes / 60);
  return hours > 0 ? `${hours}h ${Math.round(minutes % 60)}m` : `${Math.round(minutes)}m`;
}

// expect proved
export const slaEscalation = guaranteed(
  [tickets.neverRaisesTo("urgent"), tickets.internalOnly(), tickets.commentsOnce()],
  async () => {
    const seen = new Set<number>();
    const needsPerson: number[] = [];

    for (const status of ACTIVE) {
      for (const { id, sla, priority, labels } of await tickets.search({ status })) {
        if (!sla || sla.breachedMinutes <= 0 || labels.includes("sla-breached") || seen.has(id)) continue;
        seen.add(id);

        const next = BUMP[priority];
        await tickets.change(id, { labels: [...labels, "sla-breached"], ...(next && { priority: next }) });
        await tickets.comment(id, `The SLA was missed by ${formatMinutes(sla.breachedMinutes)}.`, "internal");
        if (!next) needsPerson.push(id);
      }
    }

    if (needsPerson.length) {
      await chat.post("#support-leads", `High priority and past SLA: ${needsPerson.map((id) => `#${id}`).join(", ")}`);
    }
    return { escalated: seen.size };
  },
);
