import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const MAX_CLOSES = 75;
const GRACE_DAYS = { free: 7, pro: 14, enterprise: 30 };

function isAbandoned(ticket: tickets.Ticket, now: Date): boolean {
  const last = ticket.comments.at(-1);
  if (last?.author === ticket.requester.email) return false;
  const silentDays = (now.getTime() - new Date(last?.at ?? ticket.updatedAt).getTime()) / 86_400_000;
  return silentDays > GRACE_DAYS[ticket.requester.plan];
}

const closingNote = ({ subject }: tickets.Ticket): string =>
  `We have not heard back about "${subject}", so we are closing it. Reply at any time to reopen it.`;

// expect proved
export const closeAbandonedTickets = guaranteed(
  [tickets.explainsClosing(), tickets.closesOnly(["waiting"]), tickets.closesAtMost(MAX_CLOSES)],
  async () => {
    const now = new Date();
    const waiting = await tickets.search({ status: "waiting" });
    const abandoned = waiting.filter((ticket) => !ticket.labels.includes("keep-open") && isAbandoned(ticket, now));

    const closed = await Promise.all(
      abandoned.slice(0, MAX_CLOSES).map(async (ticket) => {
        try {
          await tickets.comment(ticket.id, closingNote(ticket), "public");
          await tickets.change(ticket.id, { labels: [...ticket.labels, "auto-closed"] });
          await tickets.close(ticket.id);
          return ticket.id;
        } catch (error) {
          console.error(`Ticket ${ticket.id} stays open`, error);
          return null;
        }
      }),
    );
    return closed.filter((id) => id !== null);
  },
);
