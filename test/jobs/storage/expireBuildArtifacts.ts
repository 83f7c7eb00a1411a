import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const RULES = [
  { prefix: "ci/artifacts/", days: 14 },
  { prefix: "ci/cache/", days: 7 },
  { prefix: "tmp/", days: 2 },
];
const MAX_REMOVALS = 5_000;

async function* objectsUnder(prefix: string): AsyncGenerator<storage.StoredObject> {
  let token: string | undefined;
  do {
    const listing = await storage.list(prefix, token);
    yield* listing.objects;
    token = listing.token ?? undefined;
  } while (token);
}

// expect proved
export const expireBuildArtifacts = guaranteed(
  [storage.removesUnder(["ci/", "tmp/"]), storage.respectsHolds(), storage.removesAtMost(MAX_REMOVALS)],
  async () => {
    const expired: string[] = [];
    for (const { prefix, days } of RULES) {
      const cutoff = Date.now() - days * 86_400_000;
      for await (const object of objectsUnder(prefix)) {
        if (object.legalHold || object.tags["retain"] === "true") continue;
        if (Date.parse(object.modifiedAt) < cutoff) expired.push(object.key);
      }
    }

    const queue = expired.slice(0, MAX_REMOVALS);
    const failed: string[] = [];
    while (queue.length > 0) {
      const result = await storage.removeMany(queue.splice(0, 100));
      failed.push(...result.failed);
    }
    return { expired: expired.length, failed };
  },
);
