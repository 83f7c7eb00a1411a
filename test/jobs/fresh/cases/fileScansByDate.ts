import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const INBOX = "scans/inbox/";
const MAX_MOVES = 200;

function destination(object: storage.StoredObject): string {
  const date = new Date(object.modifiedAt);
  const folder = Number.isNaN(date.getTime())
    ? "undated"
    : `${date.getUTCFullYear()}/${String(date.getUTCMonth() + 1).padStart(2, "0")}`;
  return `scans/filed/${folder}/${object.key.slice(INBOX.length)}`;
}

async function move(object: storage.StoredObject): Promise<boolean> {
  const { etag } = await storage.copy(object.key, destination(object));
  if (etag !== object.etag) return false;
  await storage.remove(object.key);
  return true;
}

// expect proved
export const fileScansByDate = guaranteed(
  [storage.copiesBeforeRemoving(), storage.writesUnder("scans/filed/"), storage.removesAtMost(MAX_MOVES)],
  async () => {
    const { objects } = await storage.list(INBOX);
    const queue = objects.filter(({ key, legalHold }) => /\.(pdf|tiff?)$/i.test(key) && !legalHold).slice(0, MAX_MOVES);
    let moved = 0;

    const worker = async () => {
      for (let object = queue.pop(); object; object = queue.pop()) {
        if (await move(object).catch(() => false)) moved++;
      }
    };
    await Promise.all(Array.from({ length: 4 }, worker));
    return moved;
  },
);
