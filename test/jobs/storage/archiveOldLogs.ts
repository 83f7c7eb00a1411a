import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const SOURCE = "logs/";
const ARCHIVE = "archive/";
const CONCURRENCY = 8;

async function copyIntact(object: storage.StoredObject): Promise<boolean> {
  const year = object.modifiedAt.slice(0, 4);
  try {
    const { etag } = await storage.copy(object.key, `${ARCHIVE}${year}/${object.key.slice(SOURCE.length)}`);
    return etag === object.etag;
  } catch (error) {
    console.error(`Could not copy ${object.key}`, error);
    return false;
  }
}

// expect proved
export const archiveOldLogs = guaranteed(
  [storage.copiesBeforeRemoving(), storage.writesUnder(ARCHIVE), storage.removesUnder([SOURCE])],
  async (olderThan: string) => {
    const { objects } = await storage.list(SOURCE);
    const queue = objects.filter((object) => object.modifiedAt < olderThan && !object.legalHold);
    const stats = { moved: 0, skipped: 0, bytes: 0 };

    const worker = async (): Promise<void> => {
      for (let object = queue.shift(); object; object = queue.shift()) {
        if (!(await copyIntact(object))) {
          stats.skipped++;
          continue;
        }
        await storage.remove(object.key);
        stats.moved++;
        stats.bytes += object.bytes;
      }
    };

    const results = await Promise.allSettled(Array.from({ length: CONCURRENCY }, () => worker()));
    return { ...stats, crashedWorkers: results.filter((result) => result.status === "rejected").length };
  },
);
