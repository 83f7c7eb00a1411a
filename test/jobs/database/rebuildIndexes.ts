import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const IDENTIFIER = /^\w+$/;

class Maintenance {
  readonly rebuilt: string[] = [];

  constructor(
    private readonly db: string,
    private readonly threshold = 0.3,
  ) {}

  async run(): Promise<void> {
    const indexes = (await database.tables(this.db)).flatMap((table) => table.indexes);
    const bloated = indexes.filter((index) => index.bloat > this.threshold && IDENTIFIER.test(index.name));
    if (bloated.length === 0) return;

    await database.setMode(this.db, "maintenance");
    try {
      for (const { name } of bloated) await this.rebuild(name);
    } finally {
      await database.setMode(this.db, "live");
    }
  }

  private async rebuild(name: string): Promise<void> {
    await database.execute(this.db, `REINDEX INDEX ${name}`);
    this.rebuilt.push(name);
  }
}

// expect proved
export const rebuildIndexes = guaranteed(
  [database.endsLive(), database.onlyStatements(["REINDEX"]), database.singleStatements()],
  async (db: string) => {
    const maintenance = new Maintenance(db);
    await maintenance.run();
    return maintenance.rebuilt;
  },
);
