import { guaranteed } from "ts-surety";
import * as inbox from "../trusted/desk/inbox.js";
import * as mail from "../trusted/desk/mail.js";
import * as model from "../trusted/desk/model.js";
import * as rules from "../trusted/desk/rules.js";

const FALLBACK = "triage@example.com";
const TEAMS = new Map([
  ["billing", "billing@example.com"],
  ["bug", "engineering@example.com"],
  ["security", "security@example.com"],
  ["sales", "sales@example.com"],
]);

async function classify({ subject, body }: inbox.Ticket): Promise<string> {
  const labels = [...TEAMS.keys()].join(", ");
  const answer = await model.complete(`Answer with one of ${labels}.\n\n${subject}\n${body}`);
  return answer.trim().toLowerCase();
}

// expect proved
export const ticketRouter = guaranteed([rules.recipientsNotFromInbox()], async () => {
  const routed: Record<string, number> = {};

  for (const ticket of await inbox.unread("general")) {
    const label = await classify(ticket).catch(() => "unknown");
    const to = TEAMS.get(label) ?? FALLBACK;
    await mail.send({ to, subject: `[${label}] ${ticket.subject}`, body: `From ${ticket.from}\n\n${ticket.body}` });
    await inbox.close(ticket.id);
    routed[to] = (routed[to] ?? 0) + 1;
  }

  console.table(routed);
  return routed;
});
