import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

async function listAll(prefix: string): Promise<storage.StoredObject[]> {
  const all: storage.StoredObject[] = [];
  let token: string | undefined;
  do {
    const page = await storage.list(prefix, token);
    all.push(...page.objects);
    token = page.token ?? undefined;
  } while (token);
  return all;
}

function chunk<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

// expect proved
export const dedupeUploads = guaranteed([storage.removesUnder(["uploads/"]), storage.respectsHolds()], async () => {
  const objects = await listAll("uploads/");
  objects.sort((a, b) => Date.parse(a.modifiedAt) - Date.parse(b.modifiedAt));

  const originals = new Map<string, string>();
  const duplicates: string[] = [];
  for (const { key, etag, bytes, legalHold } of objects) {
    const original = originals.get(`${etag}:${bytes}`);
    if (original === undefined) originals.set(`${etag}:${bytes}`, key);
    else if (original !== key && !legalHold) duplicates.push(key);
  }

  const failed: string[] = [];
  for (const keys of chunk(duplicates, 100)) {
    failed.push(...(await storage.removeMany(keys)).failed);
  }
  return { removed: duplicates.length - failed.length, failed };
});
