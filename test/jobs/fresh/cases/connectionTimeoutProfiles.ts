import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";
import * as chat from "../trusted/chat.js";

const DATABASES = ["app", "reporting", "search"];
const AUDIT_CHANNEL = "#db-changes";

type Profile = "normal" | "peak" | "bulk-load";

function settingsFor(profile: Profile): Record<string, string> {
  switch (profile) {
    case "peak":
      return { statement_timeout: "5s", lock_timeout: "1s", idle_in_transaction_session_timeout: "10s" };
    case "bulk-load":
      return { statement_timeout: "30min", lock_timeout: "30s", idle_in_transaction_session_timeout: "5min" };
    case "normal":
      return { statement_timeout: "30s", lock_timeout: "5s", idle_in_transaction_session_timeout: "1min" };
  }
}

// expect proved
export const connectionTimeoutProfiles = guaranteed(
  [
    database.onlyDatabases(DATABASES),
    database.onlyStatements(["ALTER"]),
    database.singleStatements(),
    chat.postsTo(AUDIT_CHANNEL),
  ],
  async (profile: Profile, only?: string[]) => {
    const targets = only ? DATABASES.filter((db) => only.includes(db)) : DATABASES;
    const results = await Promise.allSettled(
      targets.map(async (db) => {
        for (const [setting, value] of Object.entries(settingsFor(profile))) {
          await database.execute(db, `ALTER DATABASE ${db} SET ${setting} = '${value}'`);
        }
      }),
    );

    const lines = results.map(({ status }, i) => `${targets[i]}: ${status === "fulfilled" ? "applied" : "FAILED"}`);
    await chat.post(AUDIT_CHANNEL, [`Timeout profile "${profile}"`, ...lines].join("\n"));
    return results.every(({ status }) => status === "fulfilled");
  },
);
