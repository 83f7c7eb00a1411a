import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const MAX_REMOVALS = 5_000;
const AREAS = [
  { prefix: "tmp/", maxAgeHours: 24 },
  { prefix: "uploads/incomplete/", maxAgeHours: 72 },
];

async function listAll(prefix: string): Promise<storage.StoredObject[]> {
  let page = await storage.list(prefix);
  let objects = page.objects;
  while (page.token !== null) {
    page = await storage.list(prefix, page.token);
    objects = objects.concat(page.objects);
  }
  return objects;
}

// expect proved
export const purgeScratchFiles = guaranteed(
  [storage.removesUnder(["tmp/", "uploads/incomplete/"]), storage.respectsHolds(), storage.removesAtMost(MAX_REMOVALS)],
  async () => {
    const expired: string[] = [];
    for (const { prefix, maxAgeHours } of AREAS) {
      const cutoff = Date.now() - maxAgeHours * 3_600_000;
      for (const object of await listAll(prefix)) {
        if (!object.legalHold && Date.parse(object.modifiedAt) < cutoff) expired.push(object.key);
      }
    }

    const keys = expired.slice(0, MAX_REMOVALS);
    const leftOver: string[] = [];
    for (let offset = 0; offset < keys.length; offset += 100) {
      const { failed } = await storage.removeMany(keys.slice(offset, offset + 100));
      leftOver.push(...failed);
    }
    return { removed: keys.length - leftOver.length, leftOver, backlog: expired.length - keys.length };
  },
);
