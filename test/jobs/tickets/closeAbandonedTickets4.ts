import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const GRACE_DAYS = { free: 7, pro: 14, enterprise: 30 };

async function withRetries<T>(call: () => Promise<T>, retriesLeft = 2): Promise<T> {
  try {
    return await call();
  } catch (error) {
    if (retriesLeft === 0) throw error;
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return withRetries(call, retriesLeft - 1);
  }
}

function isAbandoned(ticket: tickets.Ticket): boolean {
  const last = ticket.comments[ticket.comments.length - 1];
  if (last?.author === ticket.requester.email) return false;
  const silentDays = (Date.now() - Date.parse(last?.at ?? ticket.updatedAt)) / 86_400_000;
  return silentDays > GRACE_DAYS[ticket.requester.plan];
}

const closingNote = (ticket: tickets.Ticket) =>
  `We have not heard back about "${ticket.subject}", so we are closing it. Reply at any time to reopen.`;

// expect proved
export const closeAbandonedTickets = guaranteed(
  [tickets.explainsClosing(), tickets.closesOnly(["waiting"]), tickets.closesAtMost(50)],
  async () => {
    const waiting = await withRetries(() => tickets.search({ status: "waiting" }));
    const closed: number[] = [];

    for (const ticket of waiting.filter(isAbandoned)) {
      if (closed.length === 50) break;
      await withRetries(() => tickets.change(ticket.id, { labels: [...ticket.labels, "auto-closed"] }));
      await tickets.comment(ticket.id, closingNote(ticket), "public");
      await tickets.close(ticket.id);
      closed.push(ticket.id);
    }
    return closed;
  },
);
