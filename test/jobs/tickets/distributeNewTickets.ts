import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const QUEUES = ["tier1-emea", "tier1-amer", "tier1-apac"];
const MAX_LOAD = 12;
const URGENCY: tickets.Priority[] = ["urgent", "high", "normal", "low"];

// expect proved
export const distributeNewTickets = guaranteed(
  [tickets.assignsOnly(["tier1-emea", "tier1-amer", "tier1-apac"]), tickets.loadAtMost(12)],
  async (offline: string[] = []) => {
    const [incoming, open] = await Promise.all([tickets.search({ status: "new" }), tickets.search({ status: "open" })]);

    const queues = QUEUES.filter((name) => !offline.includes(name)).map((name) => ({
      name,
      load: open.filter((ticket) => ticket.assignee === name).length,
    }));
    const backlog = incoming
      .filter((ticket) => !ticket.assignee)
      .sort((a, b) => URGENCY.indexOf(a.priority) - URGENCY.indexOf(b.priority) || a.id - b.id);

    let assigned = 0;
    for (const ticket of backlog) {
      const [lightest] = queues.filter((queue) => queue.load < MAX_LOAD).sort((a, b) => a.load - b.load);
      if (!lightest) break;

      await tickets.change(ticket.id, { assignee: lightest.name });
      lightest.load++;
      assigned++;
    }
    return { assigned, leftOver: backlog.length - assigned };
  },
);
