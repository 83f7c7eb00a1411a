import { createInterface } from "node:readline";
import { reviewLines } from "../text.js";
import type { Approver } from "../types.js";

/** Asks on standard error, so that standard output holds only the result. Anything but yes is no. */
export const terminalApprover: Approver = (review, signal) =>
  new Promise((resolve) => {
    const terminal = createInterface({ input: process.stdin, output: process.stderr, signal });
    terminal.on("close", () => resolve({ decision: "rejected" }));
    process.stderr.write(`${reviewLines(review).join("\n")}\n\n`);
    terminal.question("Run it once? [y/N] ", (answer) => {
      resolve({ decision: /^y(es)?$/i.test(answer.trim()) ? "approved" : "rejected" });
      terminal.close();
    });
  });
