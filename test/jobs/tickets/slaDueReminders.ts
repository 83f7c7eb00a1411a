import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as tickets from "../trusted/tickets.js";

const WARN_WITHIN_MS = 2 * 60 * 60 * 1000;
const MAX_DMS = 40;

// expect proved
export const slaDueReminders = guaranteed([chat.dmsOnce(), chat.dmsAtMost(MAX_DMS)], async () => {
  const [fresh, open] = await Promise.all([tickets.search({ status: "new" }), tickets.search({ status: "open" })]);
  const atRisk = [...fresh, ...open].filter((t) => t.sla && Date.parse(t.sla.dueAt) - Date.now() < WARN_WITHIN_MS);

  const byAgent = atRisk.reduce<Record<string, tickets.Ticket[]>>((groups, ticket) => {
    if (ticket.assignee) (groups[ticket.assignee] ??= []).push(ticket);
    return groups;
  }, {});

  for (const agent of Object.keys(byAgent).slice(0, MAX_DMS)) {
    const list = byAgent[agent].map((t) => `#${t.id} ${t.subject}`).join("\n");
    await chat.dm(agent, `These tickets are due within two hours:\n${list}`);
  }

  const unassigned = atRisk.filter((t) => !t.assignee).length;
  if (unassigned > 0) {
    await chat.post(
      "#support",
      `${unassigned} unassigned ticket${unassigned === 1 ? " is" : "s are"} about to breach.`,
    );
  }
});
