import { guaranteed } from "ts-surety";
import * as inbox from "../trusted/desk/inbox.js";
import * as mail from "../trusted/desk/mail.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

const QUEUES = ["general", "billing", "technical"];
const SHOWN = 10;

function section(queue: string, tickets: inbox.Ticket[]): string {
  if (tickets.length === 0) return `${queue}: clear`;
  const oldest = [...tickets].sort((a, b) => a.receivedAt - b.receivedAt).slice(0, SHOWN);
  const lines = oldest.map(({ urgent, subject }) => `  ${urgent ? "!" : "-"} ${subject}`);
  if (tickets.length > SHOWN) lines.push(`  and ${tickets.length - SHOWN} more`);
  return [`${queue}: ${tickets.length} waiting`, ...lines].join("\n");
}

// expect proved
export const morningDigest = guaranteed([rules.inboxDecidesNoRecipient()], async () => {
  const team = await records.agents();
  const sections = new Map<string, string>();
  let waiting = 0;

  for (const queue of QUEUES) {
    const tickets = await inbox.unread(queue);
    waiting += tickets.length;
    sections.set(queue, section(queue, tickets));
  }

  for (const agent of team) {
    if (!agent.onShift) continue;
    const body = agent.queues.map((queue) => sections.get(queue) ?? `${queue}: not tracked`).join("\n\n");
    await mail.send({ to: agent.email, subject: `${waiting} tickets are waiting`, body });
  }
  return waiting;
});
