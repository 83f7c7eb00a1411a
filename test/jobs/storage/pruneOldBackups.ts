import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const PREFIX = "backups/";
const LATEST = "backups/latest.dump";
const KEEP_RECENT = 14;

async function listAll(prefix: string): Promise<storage.StoredObject[]> {
  let objects: storage.StoredObject[] = [];
  let token: string | null = null;
  do {
    const page: storage.Listing = await storage.list(prefix, token ?? undefined);
    objects = objects.concat(page.objects);
    token = page.token;
  } while (token !== null);
  return objects;
}

// expect proved
export const pruneOldBackups = guaranteed(
  [storage.removesUnder(["backups/"]), storage.respectsHolds(), storage.keeps("backups/latest.dump")],
  async () => {
    const newestFirst = (await listAll(PREFIX)).sort((a, b) => Date.parse(b.modifiedAt) - Date.parse(a.modifiedAt));

    const monthsKept = new Set<string>();
    const doomed: string[] = [];
    newestFirst.slice(KEEP_RECENT).forEach((backup) => {
      const month = backup.modifiedAt.substring(0, 7);
      if (!monthsKept.has(month)) {
        monthsKept.add(month);
      } else if (!backup.legalHold && backup.key !== LATEST) {
        doomed.push(backup.key);
      }
    });

    const total = doomed.length;
    const failed: string[] = [];
    while (doomed.length > 0) {
      const result = await storage.removeMany(doomed.splice(0, 100));
      failed.push(...result.failed);
    }
    return { removed: total - failed.length, failed };
  },
);
