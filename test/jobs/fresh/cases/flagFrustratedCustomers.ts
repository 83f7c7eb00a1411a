import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const PHRASES = ["unacceptable", "cancel my", "still waiting", "third time", "speak to a manager"];
const BUMP: Partial<Record<tickets.Priority, tickets.Priority>> = { low: "normal", normal: "high" };

function warningSigns({ comments, requester }: tickets.Ticket): string[] {
  const text = comments
    .filter(({ author }) => author === requester.email)
    .slice(-3)
    .map(({ body }) => body.toLowerCase())
    .join(" ");
  return PHRASES.filter((phrase) => text.includes(phrase));
}

// expect proved
export const flagFrustratedCustomers = guaranteed(
  [tickets.internalOnly(), tickets.commentsOnce(), tickets.neverRaisesTo("urgent")],
  async () => {
    const open = await tickets.search({ status: "open" });
    const waiting = await tickets.search({ status: "waiting" });
    // A ticket can change status between the two searches.
    const byId = new Map(open.concat(waiting).map((ticket) => [ticket.id, ticket]));

    for (const ticket of byId.values()) {
      const signs = warningSigns(ticket);
      if (signs.length === 0 || ticket.labels.includes("at-risk")) continue;

      const change: tickets.TicketChange = { labels: ticket.labels.concat("at-risk") };
      const bumped = BUMP[ticket.priority];
      if (bumped) change.priority = bumped;
      await tickets.change(ticket.id, change);
      await tickets.comment(ticket.id, `The customer sounds frustrated: "${signs.join('", "')}"`, "internal");
    }
  },
);
