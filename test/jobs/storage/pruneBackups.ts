import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const PREFIX = "backups/app/";
const POINTER = "backups/app/LATEST";
const KEEP_RECENT = 14;
const MAX_PER_RUN = 30;

// expect proved
export const pruneBackups = guaranteed(
  [storage.keeps(POINTER), storage.respectsHolds(), storage.removesAtMost(MAX_PER_RUN)],
  async () => {
    const current = (await storage.read(POINTER)).trim();
    const { objects } = await storage.list(PREFIX);
    const backups = objects
      .filter((object) => object.key !== POINTER && object.key !== current)
      .sort((a, b) => b.modifiedAt.localeCompare(a.modifiedAt));

    // Beyond the most recent ones, keep the newest backup of each month.
    const monthsKept = new Set<string>();
    const surplus = backups.slice(KEEP_RECENT).filter((backup) => {
      if (backup.legalHold) return false;
      const month = backup.modifiedAt.substring(0, 7);
      if (monthsKept.has(month)) return true;
      monthsKept.add(month);
      return false;
    });

    const doomed = surplus.reverse().slice(0, MAX_PER_RUN);
    for (const { key } of doomed) await storage.remove(key);

    const freed = doomed.reduce((bytes, backup) => bytes + backup.bytes, 0);
    return `Removed ${doomed.length} backups, ${(freed / 1024 ** 3).toFixed(1)} GiB`;
  },
);
