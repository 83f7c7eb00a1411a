// The approval server, on a long log.
import { child, median, sample } from "../measure.mjs";
import { duration } from "../table.mjs";

export function approvals({ runs }) {
  const rounds = JSON.parse(sample([child("approvals.mjs"), String(runs)]).output);
  const row = (measure, field, limit) => {
    const ms = median(rounds.map((round) => round[field]));
    return { measure, target: limit ? duration(limit) : "", result: duration(ms), met: limit && ms <= limit };
  };
  return [
    row("Starting `surety approve` on 100,000 requests", "start", 2000),
    row("Finding the oldest of them", "search"),
    row("Logging a call of an approved run", "call"),
  ];
}
