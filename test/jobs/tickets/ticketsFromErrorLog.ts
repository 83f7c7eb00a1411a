import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";
import * as tickets from "../trusted/tickets.js";

interface LogLine {
  level?: string;
  message?: string;
}

function parse(line: string): LogLine {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}

// expect proved
export const ticketsFromErrorLog = guaranteed(
  [tickets.createsAtMost(5), tickets.uniqueSubjects()],
  async (day: string) => {
    const log = await storage.read(`logs/${day}.jsonl`);
    const counts = new Map<string, number>();

    for (const { level, message } of log.split(/\r?\n/).map(parse)) {
      if (level !== "error" || typeof message !== "string") continue;
      const signature = message.replace(/\d+/g, "N").slice(0, 100);
      counts.set(signature, (counts.get(signature) ?? 0) + 1);
    }

    const worst = [...counts].sort(([, a], [, b]) => b - a).slice(0, 5);
    for (const [signature, count] of worst) {
      await tickets.create({
        subject: `[errors] ${signature}`,
        body: `Seen ${count} times on ${day}`,
        priority: count > 100 ? "high" : "normal",
      });
    }
  },
);
