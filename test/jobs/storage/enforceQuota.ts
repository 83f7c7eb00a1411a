import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const QUOTA_BYTES = 5 * 1024 ** 3;

async function listAll(prefix: string): Promise<storage.StoredObject[]> {
  let page = await storage.list(prefix);
  let all = page.objects;
  while (page.token) {
    page = await storage.list(prefix, page.token);
    all = all.concat(page.objects);
  }
  return all;
}

// expect proved
export const enforceQuota = guaranteed(
  [storage.removesUnder(["scratch/"]), storage.respectsHolds()],
  async (team: string) => {
    const objects = await listAll(`scratch/${team}/`);
    let used = objects.reduce((total, { bytes }) => total + bytes, 0);
    const removable = objects.filter(({ legalHold }) => legalHold !== true);
    removable.sort((a, b) => a.bytes - b.bytes);

    while (used > QUOTA_BYTES) {
      const largest = removable.pop();
      if (!largest) throw new Error(`${team} is over quota with held objects alone`);
      await storage.remove(largest.key);
      used -= largest.bytes;
    }
    return used;
  },
);
