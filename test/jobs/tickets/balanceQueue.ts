import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const QUEUES = ["support-emea", "support-amer", "support-apac"] as const;
const MAX_EACH = 8;
const URGENCY: tickets.Priority[] = ["urgent", "high", "normal", "low"];

// expect proved
export const balanceQueue = guaranteed([tickets.assignsOnly(QUEUES), tickets.loadAtMost(MAX_EACH)], async () => {
  const load: Record<string, number> = Object.fromEntries(QUEUES.map((queue) => [queue, 0]));
  const unassigned = (await tickets.search({ status: "new" }))
    .filter((ticket) => !ticket.assignee)
    .sort((a, b) => URGENCY.indexOf(a.priority) - URGENCY.indexOf(b.priority));

  for (const ticket of unassigned) {
    const [assignee] = QUEUES.filter((queue) => load[queue] < MAX_EACH).sort((a, b) => load[a] - load[b]);
    if (!assignee) {
      console.warn("Every queue is full");
      break;
    }
    load[assignee]++;
    await tickets.change(ticket.id, { assignee });
  }
  return load;
});
