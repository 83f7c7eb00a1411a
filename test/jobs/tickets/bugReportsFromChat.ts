import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as tickets from "../trusted/tickets.js";

const CHANNEL = "#product-feedback";
const MAX_NEW_TICKETS = 20;

const votes = (message: chat.Message, emoji: string): number =>
  message.reactions?.find((reaction) => reaction.name === emoji)?.count ?? 0;

function subjectOf(text: string): string {
  const [firstLine = ""] = text.split("\n");
  const cleaned = firstLine
    .replace(/<@\w+>/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return `[chat] ${cleaned.slice(0, 100) || "Bug report"}`;
}

// expect proved
export const bugReportsFromChat = guaranteed(
  [tickets.uniqueSubjects(), tickets.createsAtMost(MAX_NEW_TICKETS), chat.postsOnlyTo([CHANNEL])],
  async () => {
    const existing = [...(await tickets.search({ status: "new" })), ...(await tickets.search({ status: "open" }))];
    const known = new Set(existing.map((ticket) => ticket.subject));
    const reports = (await chat.history(CHANNEL, 300)).filter((message) => !message.bot && votes(message, "bug") > 0);

    let filed = 0;
    for (const message of reports) {
      const subject = subjectOf(message.text);
      if (known.has(subject)) continue;
      known.add(subject);

      const { id } = await tickets.create({
        subject,
        body: `Reported by ${message.user} in ${CHANNEL}:\n\n${message.text}`,
        priority: votes(message, "bug") >= 5 ? "high" : "normal",
      });
      await chat.post(CHANNEL, `Filed as https://help.example.com/tickets/${id}`, { thread: message.ts });
      if (++filed === MAX_NEW_TICKETS) break;
    }
    return filed;
  },
);
