import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const DESKS = [
  { language: "de", hints: /\b(und|nicht|bitte|danke)\b/i, agents: ["anke", "jonas"] },
  { language: "fr", hints: /\b(bonjour|merci|avec)\b/i, agents: ["camille"] },
  { language: "es", hints: /\b(hola|gracias|ayuda)\b/i, agents: ["lucia", "mateo"] },
];
const MAX_PER_AGENT = 8;

// expect proved
export const routeByLanguage = guaranteed(
  [tickets.assignsOnly(["anke", "jonas", "camille", "lucia", "mateo"]), tickets.loadAtMost(MAX_PER_AGENT)],
  async (away: string[]) => {
    const load = new Map<string, number>();
    const loadOf = (agent: string) => load.get(agent) ?? 0;

    for (const ticket of await tickets.search({ status: "new" })) {
      if (ticket.assignee) continue;
      const text = `${ticket.subject} ${ticket.comments[0]?.body ?? ""}`;
      const desk = DESKS.find(({ hints }) => hints.test(text));
      if (!desk) continue;

      const [assignee] = desk.agents
        .filter((agent) => !away.includes(agent) && loadOf(agent) < MAX_PER_AGENT)
        .sort((a, b) => loadOf(a) - loadOf(b));
      if (!assignee) continue;

      load.set(assignee, loadOf(assignee) + 1);
      await tickets.change(ticket.id, { assignee, labels: [...ticket.labels, `lang:${desk.language}`] });
    }
    return Object.fromEntries(load);
  },
);
