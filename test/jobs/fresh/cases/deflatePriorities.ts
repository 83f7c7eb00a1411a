import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const LEVELS: tickets.Priority[] = ["low", "normal", "high", "urgent"];
const QUIET_DAYS: Partial<Record<tickets.Priority, number>> = { urgent: 2, high: 7 };

function daysSinceRequesterWrote({ comments, requester, updatedAt }: tickets.Ticket): number {
  const last = comments.findLast(({ author }) => author === requester.email);
  return (Date.now() - Date.parse(last?.at ?? updatedAt)) / 86_400_000;
}

function oneLower(priority: tickets.Priority): tickets.Priority {
  return LEVELS[Math.max(0, LEVELS.indexOf(priority) - 1)];
}

// expect proved
export const deflatePriorities = guaranteed(
  [tickets.neverRaisesTo("urgent"), tickets.internalOnly(), tickets.commentsOnce(), tickets.closesAtMost(0)],
  async () => {
    const handled = new Set<number>();
    for (const ticket of await tickets.search({ status: "waiting" })) {
      const threshold = QUIET_DAYS[ticket.priority];
      if (threshold === undefined || handled.has(ticket.id) || ticket.labels.includes("keep-priority")) continue;

      const quiet = Math.floor(daysSinceRequesterWrote(ticket));
      if (!(quiet >= threshold)) continue;

      handled.add(ticket.id);
      const priority = oneLower(ticket.priority);
      await tickets.change(ticket.id, { priority });
      await tickets.comment(
        ticket.id,
        `Lowered from ${ticket.priority} to ${priority}: no reply for ${quiet} days.`,
        "internal",
      );
    }
    return [...handled];
  },
);
