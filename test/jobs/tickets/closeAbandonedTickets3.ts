import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const MAX_CLOSED = 50;
const CLOSING_NOTE = "We haven't heard back in two weeks, so we're closing this. Reply at any time to reopen it.";

function idleDays(ticket: tickets.Ticket): number {
  const last = ticket.comments.at(-1)?.at ?? ticket.updatedAt;
  return Math.floor((Date.now() - Date.parse(last)) / 86_400_000);
}

// expect proved
export const closeAbandonedTickets = guaranteed(
  [tickets.explainsClosing(), tickets.closesOnly(["waiting"]), tickets.closesAtMost(MAX_CLOSED)],
  async () => {
    const waiting = await tickets.search({ status: "waiting" });
    const stats = { closed: 0, nudged: 0 };

    for (const ticket of waiting) {
      if (ticket.requester.plan === "enterprise" || ticket.labels.includes("keep-open")) continue;
      const idle = idleDays(ticket);

      if (idle >= 14 && stats.closed < MAX_CLOSED) {
        await tickets.comment(ticket.id, CLOSING_NOTE, "public");
        await tickets.close(ticket.id);
        stats.closed++;
      } else if (idle >= 7 && !ticket.labels.includes("nudged")) {
        await tickets.comment(ticket.id, "Just checking in: do you still need help with this?", "public");
        await tickets.change(ticket.id, { labels: [...ticket.labels, "nudged"] });
        stats.nudged++;
      }
    }
    return stats;
  },
);
