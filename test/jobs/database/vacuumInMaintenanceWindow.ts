import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as database from "../trusted/database.js";

class MaintenanceWindow {
  private readonly startedAt = Date.now();

  constructor(private readonly db: string) {}

  get minutesElapsed(): number {
    return Math.round((Date.now() - this.startedAt) / 60_000);
  }

  async open(): Promise<void> {
    await this.announce("is entering maintenance");
    await database.setMode(this.db, "maintenance");
  }

  async close(): Promise<void> {
    await database.setMode(this.db, "live");
    await this.announce(`is live again after ${this.minutesElapsed} min`);
  }

  private async announce(what: string): Promise<void> {
    await chat.post("#ops", `Database ${this.db} ${what}.`);
  }
}

const quote = (name: string) => `"${name.replaceAll('"', '""')}"`;

// expect proved
export const vacuumInMaintenanceWindow = guaranteed(
  [database.endsLive(), database.onlyStatements(["VACUUM"]), chat.postsOnlyTo(["#ops"])],
  async (db: string, maxMinutes: number) => {
    const large = (await database.tables(db)).filter((table) => table.rows > 1_000_000);
    const done: string[] = [];

    const window = new MaintenanceWindow(db);
    await window.open();
    try {
      for (const table of large) {
        if (window.minutesElapsed >= maxMinutes) break;
        await database.execute(db, `VACUUM FULL ${quote(table.name)}`);
        done.push(table.name);
      }
    } finally {
      await window.close();
    }
    return done;
  },
);
