import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

interface Rule {
  table: string;
  column: string;
  keepDays: number;
}

const RULES: Rule[] = [
  { table: "sessions", column: "last_used_at", keepDays: 30 },
  { table: "webhook_deliveries", column: "created_at", keepDays: 60 },
  { table: "password_resets", column: "created_at", keepDays: 2 },
];

class Sweeper {
  readonly deleted = new Map<string, number>();

  constructor(
    private readonly db: string,
    private readonly batchSize = 5_000,
  ) {}

  async sweep(rule: Rule): Promise<void> {
    const lockName = `retention:${rule.table}`;
    await database.lock(lockName);
    try {
      for (let round = 0; round < 50; round++) {
        const { affected } = await database.execute(this.db, this.statementFor(rule));
        this.deleted.set(rule.table, (this.deleted.get(rule.table) ?? 0) + affected);
        if (affected < this.batchSize || (await database.replicaLag()) > 10) break;
      }
    } finally {
      await database.unlock(lockName);
    }
  }

  private statementFor({ table, column, keepDays }: Rule): string {
    return `DELETE FROM ${table} WHERE ${column} < NOW() - INTERVAL ${keepDays} DAY LIMIT ${this.batchSize}`;
  }
}

// expect proved
export const expireOldRows = guaranteed(
  [database.releasesLocks(), database.onlyDatabases(["app"]), database.onlyStatements(["DELETE"])],
  async () => {
    const sweeper = new Sweeper("app");
    for (const rule of RULES) {
      try {
        await sweeper.sweep(rule);
      } catch (error) {
        console.error(`Retention failed for ${rule.table}`, error);
      }
    }
    return Object.fromEntries(sweeper.deleted);
  },
);
