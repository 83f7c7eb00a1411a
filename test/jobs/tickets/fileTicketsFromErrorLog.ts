import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";
import * as tickets from "../trusted/tickets.js";

interface LogLine {
  level?: string;
  service?: string;
  message?: string;
}

const MAX_NEW_TICKETS = 10;

function parseLine(line: string): LogLine | null {
  try {
    return JSON.parse(line) as LogLine;
  } catch {
    return null;
  }
}

function countErrors(log: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of log.split("\n")) {
    const entry = parseLine(line);
    if (entry?.level !== "error" || typeof entry.message !== "string") continue;
    const signature = `${entry.service ?? "unknown"}: ${entry.message.replace(/\d+/g, "N")}`;
    counts.set(signature, (counts.get(signature) ?? 0) + 1);
  }
  return counts;
}

// expect proved
export const fileTicketsFromErrorLog = guaranteed(
  [tickets.createsAtMost(10), tickets.uniqueSubjects()],
  async (day: string) => {
    const counts = countErrors(await storage.read(`logs/app/${day}.ndjson`));
    const known = new Set((await tickets.search({ status: "open" })).map((ticket) => ticket.subject));
    const created: number[] = [];

    for (const [message, count] of [...counts].sort(([, a], [, b]) => b - a)) {
      if (count < 20 || created.length >= MAX_NEW_TICKETS) break;

      const subject = `[errors] ${message}`.slice(0, 120);
      if (known.has(subject)) continue;
      known.add(subject);

      const { id } = await tickets.create({
        subject,
        body: `Seen ${count} times on ${day}.\n\n${message}`,
        priority: count >= 1000 ? "high" : "normal",
      });
      created.push(id);
    }
    return created;
  },
);
