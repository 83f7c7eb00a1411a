import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as tickets from "../trusted/tickets.js";

const WATCHED: tickets.Status[] = ["new", "open"];
const WARN_MINUTES = 45;

function minutesLeft(ticket: tickets.Ticket): number {
  return ticket.sla ? (Date.parse(ticket.sla.dueAt) - Date.now()) / 60_000 : Number.POSITIVE_INFINITY;
}

// expect proved
export const slaWarnings = guaranteed(
  [tickets.commentsOnce(), tickets.internalOnly(), chat.dmsAtMost(400)],
  async () => {
    const found = await Promise.all(WATCHED.map((status) => tickets.search({ status })));
    const byId = new Map(found.flat().map((ticket) => [ticket.id, ticket]));
    const atRisk = [...byId.values()].filter((ticket) => minutesLeft(ticket) < WARN_MINUTES);

    for (const ticket of atRisk) {
      const note = `#${ticket.id} is due in ${Math.max(0, Math.round(minutesLeft(ticket)))} minutes`;
      await tickets.comment(ticket.id, note, "internal");
      if (ticket.assignee) await chat.dm(ticket.assignee, note);
    }
    return atRisk.length;
  },
);
