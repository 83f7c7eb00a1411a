import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";
import * as storage from "../trusted/storage.js";

const PREFIX = "avatars/";
const MAX_REMOVALS = 300;

// expect proved
export const orphanedAvatars = guaranteed(
  [storage.removesAtMost(MAX_REMOVALS), storage.removesUnder([PREFIX]), storage.keeps("avatars/default.png")],
  async () => {
    const [{ objects }, accounts] = await Promise.all([
      storage.list(PREFIX),
      database.select("accounts", { afterId: 0, limit: 1000 }),
    ]);
    const inUse = new Set(accounts.map((row) => String(row.fields.avatar)));
    inUse.add("avatars/default.png");

    const orphans = objects.map(({ key }) => key).filter((key) => !inUse.has(key));
    const failed: string[] = [];
    for (let start = 0; start < Math.min(orphans.length, MAX_REMOVALS); start += 100) {
      const result = await storage.removeMany(orphans.slice(start, start + 100));
      failed.push(...result.failed);
    }
    console.log("%d orphans, %d failures", orphans.length, failed.length);
    return failed;
  },
);
