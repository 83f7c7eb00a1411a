import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const SOURCE = "invoices/";
const INDEX = "invoices/index.json";
const CONCURRENCY = 5;

async function moveToArchive(object: storage.StoredObject): Promise<boolean> {
  const destination = `archive/${object.modifiedAt.slice(0, 4)}/${object.key.slice(SOURCE.length)}`;
  const { etag } = await storage.copy(object.key, destination);
  if (etag !== object.etag) return false;
  await storage.remove(object.key);
  return true;
}

// expect proved
export const archiveOldInvoices = guaranteed(
  [storage.copiesBeforeRemoving(), storage.writesUnder("archive/"), storage.keeps(INDEX)],
  async () => {
    const lastYear = new Date().getUTCFullYear() - 1;
    const { objects } = await storage.list(SOURCE);
    const old = objects.filter(
      (o) => o.key !== INDEX && !o.legalHold && new Date(o.modifiedAt).getUTCFullYear() < lastYear,
    );

    let moved = 0;
    for (let i = 0; i < old.length; i += CONCURRENCY) {
      const results = await Promise.allSettled(old.slice(i, i + CONCURRENCY).map(moveToArchive));
      moved += results.filter((result) => result.status === "fulfilled" && result.value).length;
    }
    return { moved, left: old.length - moved };
  },
);
