import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

interface Rule {
  prefix: string;
  maxAgeHours: number;
}

const RULES: readonly Rule[] = [
  { prefix: "tmp/", maxAgeHours: 24 },
  { prefix: "cache/", maxAgeHours: 24 * 7 },
];

async function sweep({ prefix, maxAgeHours }: Rule): Promise<number> {
  const cutoff = Date.now() - maxAgeHours * 3_600_000;
  let freed = 0;
  let token: string | null = null;
  do {
    const listing: storage.Listing = await storage.list(prefix, token ?? undefined);
    for (const object of listing.objects) {
      if (object.legalHold || new Date(object.modifiedAt).getTime() > cutoff) continue;
      await storage.remove(object.key);
      freed += object.bytes;
    }
    token = listing.token;
  } while (token !== null);
  return freed;
}

// expect proved
export const sweepTemporaryFiles = guaranteed(
  [storage.removesUnder(["tmp/", "cache/"]), storage.respectsHolds()],
  async () => {
    const freed = await Promise.all(RULES.map(sweep));
    console.log(`Freed ${(freed.reduce((a, b) => a + b, 0) / 2 ** 20).toFixed(1)} MiB`);
  },
);
