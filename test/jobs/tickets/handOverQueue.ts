import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const COVER = ["tier-1", "tier-2", "escalations"];

const DEMOTED = { urgent: "high", high: "normal", normal: "normal", low: "low" } as const;

// expect proved
export const handOverQueue = guaranteed(
  [tickets.assignsOnly(COVER), tickets.neverRaisesTo("urgent"), tickets.closesAtMost(0)],
  async ({ leaver, preferred = "" }: { leaver: string; preferred?: string }) => {
    const assignee = COVER.includes(preferred) ? preferred : COVER[0];
    const moved: number[] = [];

    for (const status of ["open", "waiting"] as const) {
      const theirs = (await tickets.search({ status })).filter((ticket) => ticket.assignee === leaver);
      for (const ticket of theirs) {
        const change: tickets.TicketChange = { assignee };
        if (status === "waiting") change.priority = DEMOTED[ticket.priority];
        await tickets.change(ticket.id, change);
        moved.push(ticket.id);
      }
    }
    return moved;
  },
);
