import { guaranteed } from "ts-surety";
import * as audit from "../trusted/desk/audit.js";
import * as chat from "../trusted/desk/chat.js";
import * as inbox from "../trusted/desk/inbox.js";
import * as mail from "../trusted/desk/mail.js";
import * as model from "../trusted/desk/model.js";
import * as rules from "../trusted/desk/rules.js";

const LEADS = { early: "early-shift@example.com", late: "late-shift@example.com", night: "night-shift@example.com" };
const ARCHIVE = "handover-archive@example.com";

async function summarise(tickets: inbox.Ticket[]): Promise<string> {
  if (tickets.length === 0) return "Nothing is open.";
  const listing = tickets.map((ticket) => `${ticket.id} ${ticket.subject}`).join("\n");
  try {
    return await model.complete(`Summarise these open tickets for the next shift.\n${listing}`);
  } catch (error) {
    console.warn("falling back to the plain listing", error);
    return listing;
  }
}

// expect proved
export const shiftHandover = guaranteed(
  [rules.inboxDecidesNoRecipient()],
  async (incoming: "early" | "late" | "night") => {
    const tickets = await inbox.unread("general");
    const urgent = tickets.filter((ticket) => ticket.urgent);
    const message = {
      subject: urgent.length > 0 ? `Handover, ${urgent.length} urgent` : "Handover",
      body: await summarise(tickets),
    };

    if (urgent.length > 0) await chat.post("#support", `Urgent at handover: ${urgent.map(({ id }) => id).join(", ")}`);

    for (const to of [LEADS[incoming], ARCHIVE]) {
      await mail.send({ ...message, to });
    }
    await audit.record("shift.handover", { incoming, open: tickets.length });
  },
);
