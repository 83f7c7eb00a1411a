import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const RETENTION_HOURS: Record<string, number> = {
  "tmp/": 24,
  "uploads/incomplete/": 72,
  "previews/": 24 * 14,
};
const MAX_REMOVALS = 2000;

// expect proved
export const sweepTemporaryFiles = guaranteed(
  [
    storage.removesUnder(["tmp/", "uploads/incomplete/", "previews/"]),
    storage.removesAtMost(2000),
    storage.respectsHolds(),
  ],
  async () => {
    const stats = { attempted: 0, errors: 0, bytesFreed: 0 };

    sweep: for (const [prefix, hours] of Object.entries(RETENTION_HOURS)) {
      const expiresBefore = Date.now() - hours * 3_600_000;
      const { objects } = await storage.list(prefix);

      for (const object of objects) {
        if (object.legalHold || object.tags["pinned"] === "true") continue;
        if (Date.parse(object.modifiedAt) >= expiresBefore) continue;
        if (stats.attempted >= MAX_REMOVALS) break sweep;

        stats.attempted++;
        try {
          await storage.remove(object.key);
          stats.bytesFreed += object.bytes;
        } catch {
          stats.errors++;
        }
      }
    }
    return stats;
  },
);
