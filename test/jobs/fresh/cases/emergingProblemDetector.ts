import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";
import * as chat from "../trusted/chat.js";

const SPIKE_CUSTOMERS = 5;
const MAX_PROBLEMS = 3;
const ERROR_CODE = /\bE\d{3,5}\b/g;

function customersByCode(recent: tickets.Ticket[]): Map<string, Set<string>> {
  const seen = new Map<string, Set<string>>();
  for (const { subject, comments, requester } of recent) {
    const text = [subject, ...comments.map(({ body }) => body)].join("\n");
    for (const code of text.match(ERROR_CODE) ?? []) {
      seen.set(code, (seen.get(code) ?? new Set<string>()).add(requester.customerId));
    }
  }
  return seen;
}

// expect proved
export const emergingProblemDetector = guaranteed(
  [
    tickets.createsAtMost(MAX_PROBLEMS),
    tickets.uniqueSubjects(),
    chat.pagesAtMost(3),
    chat.pagesOnly(["support-duty"]),
  ],
  async (windowMinutes: number) => {
    const since = Date.now() - windowMinutes * 60_000;
    const recent = (await tickets.search({ status: "new" })).filter(({ updatedAt }) => Date.parse(updatedAt) >= since);
    const tracked = await tickets.search({ status: "open", label: "problem" });

    const spikes = [...customersByCode(recent)]
      .filter(
        ([code, customers]) => customers.size >= SPIKE_CUSTOMERS && !tracked.some((t) => t.subject.endsWith(code)),
      )
      .sort(([, a], [, b]) => b.size - a.size)
      .slice(0, MAX_PROBLEMS);

    for (const [code, customers] of spikes) {
      const widespread = customers.size >= 4 * SPIKE_CUSTOMERS;
      const { id } = await tickets.create({
        subject: `Spike in reports of ${code}`,
        body: `Reported by ${customers.size} customers: ${[...customers].join(", ")}`,
        priority: widespread ? "urgent" : "high",
      });
      await tickets.change(id, { labels: ["problem"] });
      if (widespread) await chat.page("support-duty", `${customers.size} customers report ${code}; see ticket ${id}`);
    }
    return spikes.map(([code]) => code);
  },
);
