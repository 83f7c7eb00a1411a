// The record of a run that no server logs. Each run has a file of its own, so processes need no lock between them.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Answer, Decision, Review } from "../types.js";
import { Log } from "./log.js";

type RunLog = Log<{ id: string; event: "approved" | "call" | "outcome" } & Record<string, unknown>>;

/** A run that calls no effect leaves no file. */
export function runLog(folder: string, review: Review, approval: Decision): Pick<Answer, "log" | "report"> {
  const id = randomUUID();
  let log: RunLog | undefined;
  const open = (): RunLog => {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const opened: RunLog = new Log(path.join(folder, `${new Date().toISOString().replaceAll(":", "")}-${id}.jsonl`));
    opened.append({ id, event: "approved", approval, review }, { flush: false });
    return opened;
  };
  return {
    log: {
      started: async (index, call) => void (log ??= open()).append({ id, event: "call", index, ...call }),
      // The outcome says how each went.
      settled() {},
    },
    report: async ({ status, error, effects }) =>
      void log?.append({ id, event: "outcome", status, error, calls: effects.map(({ outcome }) => outcome) }),
  };
}
