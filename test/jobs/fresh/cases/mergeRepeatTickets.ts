import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

function threadKey(ticket: tickets.Ticket): string {
  const subject = ticket.subject.replace(/^((re|fwd?):\s*)+/i, "").trim();
  return `${ticket.requester.email}|${subject}`.toLowerCase();
}

function groupBy<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

// expect proved
export const mergeRepeatTickets = guaranteed([tickets.explainsClosing(), tickets.closesOnly(["new"])], async () => {
  const fresh = await tickets.search({ status: "new" });
  let merged = 0;

  for (const group of groupBy(fresh, threadKey)) {
    const [original, ...repeats] = group.sort((a, b) => a.id - b.id);
    for (const repeat of repeats) {
      if (repeat.id === original.id) continue;
      const history = repeat.comments.map(({ author, body }) => `${author}: ${body}`).join("\n");
      await tickets.comment(original.id, `Merged from #${repeat.id}\n${history}`, "internal");
      await tickets.comment(repeat.id, `We'll carry on with this in ticket #${original.id}.`, "public");
      await tickets.close(repeat.id);
      merged++;
    }
  }
  return merged;
});
