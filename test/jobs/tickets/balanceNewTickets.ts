import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as tickets from "../trusted/tickets.js";

const AGENTS = ["support-1@example.com", "support-2@example.com", "support-3@example.com", "support-4@example.com"];
const CAPACITY = 12;
const RANK: Record<tickets.Priority, number> = { urgent: 0, high: 1, normal: 2, low: 3 };

// expect proved
export const balanceNewTickets = guaranteed(
  [tickets.assignsOnly(AGENTS), tickets.loadAtMost(CAPACITY)],
  async (away: string[] = []) => {
    const [fresh, open] = await Promise.all([tickets.search({ status: "new" }), tickets.search({ status: "open" })]);

    const team = AGENTS.filter((email) => !away.includes(email)).map((email) => ({
      email,
      load: open.filter((ticket) => ticket.assignee === email).length,
    }));
    const queue = fresh
      .filter((ticket) => !ticket.assignee)
      .sort((a, b) => RANK[a.priority] - RANK[b.priority] || a.id - b.id);

    let assigned = 0;
    for (const ticket of queue) {
      const [lightest] = team.filter((agent) => agent.load < CAPACITY).sort((a, b) => a.load - b.load);
      if (!lightest) break;
      await tickets.change(ticket.id, { assignee: lightest.email });
      lightest.load += 1;
      assigned += 1;
    }

    if (assigned < queue.length) {
      await chat.post(
        "#support-leads",
        `Everyone is at capacity and ${queue.length - assigned} tickets are unassigned.`,
      );
    }
    return assigned;
  },
);
