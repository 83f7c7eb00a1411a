import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const RAW = "events/raw/";
const COMPACTED = "events/compacted/";
const SMALL_BYTES = 64_000;
const MAX_CHARACTERS = 8_000_000;

function chunk<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

// expect proved
export const compactEventShards = guaranteed(
  [
    storage.removesUnder([RAW]),
    storage.respectsHolds(),
    storage.writesUnder(COMPACTED),
    storage.charactersAtMost(MAX_CHARACTERS),
  ],
  async (hour: string) => {
    const { objects } = await storage.list(`${RAW}${hour}/`);
    const shards = objects.filter((object) => object.bytes < SMALL_BYTES && !object.legalHold);

    let merged = "";
    const consumed: string[] = [];
    for (const { key } of shards) {
      const text = `${(await storage.read(key)).trimEnd()}\n`;
      if (merged.length + text.length > MAX_CHARACTERS) break;
      merged += text;
      consumed.push(key);
    }
    if (consumed.length < 2) return { compacted: 0, leftBehind: [] };

    await storage.write(`${COMPACTED}${hour}/${Date.now()}.ndjson`, merged, { contentType: "application/x-ndjson" });

    const leftBehind: string[] = [];
    for (const keys of chunk(consumed, 100)) {
      const { failed } = await storage.removeMany(keys);
      leftBehind.push(...failed);
    }
    return { compacted: consumed.length, leftBehind };
  },
);
