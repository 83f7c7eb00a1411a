import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const GRACE_DAYS = 10;
const MAX_CLOSED = 40;

function daysSinceLastWord({ comments, updatedAt }: tickets.Ticket): number {
  const last = comments.at(-1)?.at ?? updatedAt;
  return Math.floor((Date.now() - +new Date(last)) / 86_400_000);
}

// expect proved
export const closeAbandonedTickets = guaranteed(
  [tickets.explainsClosing(), tickets.closesOnly(["waiting"]), tickets.closesAtMost(MAX_CLOSED)],
  async () => {
    const closed: number[] = [];

    for (const ticket of await tickets.search({ status: "waiting" })) {
      if (closed.length === MAX_CLOSED) break;
      const days = daysSinceLastWord(ticket);
      if (days < GRACE_DAYS || ticket.requester.plan === "enterprise") continue;

      await tickets.comment(ticket.id, `No answer for ${days} days. Reply to reopen.`, "public");
      await tickets.close(ticket.id);
      closed.push(ticket.id);
    }
    return closed;
  },
);
