import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

type Step = { kind: "analyze"; table: string } | { kind: "vacuum"; table: string };

function toSql(step: Step): string {
  switch (step.kind) {
    case "analyze":
      return `ANALYZE ${step.table}`;
    case "vacuum":
      return `VACUUM ${step.table}`;
    default: {
      const unreachable: never = step;
      throw new Error(`Unknown step ${JSON.stringify(unreachable)}`);
    }
  }
}

function stepsFor({ name, rows, indexes }: database.Table): Step[] {
  const steps: Step[] = [];
  if (indexes.some(({ bloat }) => bloat > 0.2)) steps.push({ kind: "vacuum", table: name });
  if (rows > 10_000) steps.push({ kind: "analyze", table: name });
  return steps;
}

// expect proved
export const analyzeTables = guaranteed(
  [database.onlyStatements(["ANALYZE", "VACUUM"]), database.onlyDatabases(["warehouse"])],
  async () => {
    const deadline = Date.now() + 20 * 60_000;
    for (const step of (await database.tables("warehouse")).flatMap(stepsFor)) {
      if (Date.now() > deadline) return "out of time";
      await database.execute("warehouse", toSql(step));
    }
    return "done";
  },
);
