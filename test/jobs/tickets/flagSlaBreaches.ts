import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as tickets from "../trusted/tickets.js";

// Only a person may mark a ticket urgent.
const BUMP: Partial<Record<tickets.Priority, tickets.Priority>> = { low: "normal", normal: "high" };
const LABEL = "sla-breached";

function formatDuration(minutes: number): string {
  const hours = Math.floor(minutes / 60);
  return hours > 0 ? `${hours}h ${String(Math.round(minutes % 60)).padStart(2, "0")}m` : `${Math.round(minutes)}m`;
}

// expect proved
export const flagSlaBreaches = guaranteed(
  [tickets.neverRaisesTo("urgent"), tickets.internalOnly(), tickets.commentsOnce()],
  async () => {
    const byId = new Map<number, tickets.Ticket>();
    for (const status of ["new", "open"] as const) {
      for (const ticket of await tickets.search({ status })) byId.set(ticket.id, ticket);
    }

    const flagged: number[] = [];
    for (const { id, sla, labels, priority } of byId.values()) {
      if (!sla || sla.breachedMinutes <= 0 || labels.includes(LABEL)) continue;

      const change: tickets.TicketChange = { labels: [...labels, LABEL] };
      const raised = BUMP[priority];
      if (raised) change.priority = raised;

      await tickets.change(id, change);
      await tickets.comment(id, `SLA missed by ${formatDuration(sla.breachedMinutes)} (due ${sla.dueAt}).`, "internal");
      flagged.push(id);
    }

    if (flagged.length) {
      await chat.post("#support-leads", `New SLA breaches: ${flagged.map((id) => `#${id}`).join(" ")}`);
    }
    return flagged;
  },
);
