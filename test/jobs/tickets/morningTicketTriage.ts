import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const AGENTS = ["tier1-a@example.com", "tier1-b@example.com", "tier1-c@example.com"];
const PER_AGENT = 8;

function priorityFor(ticket: tickets.Ticket): tickets.Priority | undefined {
  if (ticket.priority === "urgent" || ticket.priority === "high") return undefined;
  if (ticket.requester.plan === "enterprise" || /outage|cannot log ?in|data loss/i.test(ticket.subject)) return "high";
  return ticket.requester.plan === "pro" ? "normal" : undefined;
}

// expect proved
export const morningTicketTriage = guaranteed(
  [tickets.assignsOnly(AGENTS), tickets.loadAtMost(PER_AGENT), tickets.neverRaisesTo("urgent")],
  async (outToday: string[]) => {
    const onShift = AGENTS.filter((agent) => !outToday.includes(agent));
    const load = new Map<string, number>();

    for (const ticket of await tickets.search({ status: "new" })) {
      if (ticket.assignee) continue;

      const [assignee] = onShift
        .filter((agent) => (load.get(agent) ?? 0) < PER_AGENT)
        .sort((a, b) => (load.get(a) ?? 0) - (load.get(b) ?? 0));
      if (!assignee) break;

      const priority = priorityFor(ticket);
      await tickets.change(ticket.id, { assignee, ...(priority && { priority }) });
      load.set(assignee, (load.get(assignee) ?? 0) + 1);
    }
    return Object.fromEntries(load);
  },
);
