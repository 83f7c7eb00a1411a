import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const PRIMARY = "contracts/";
const REPLICA = "offsite/contracts/";
const MAX_COPIES = 400;
const CONCURRENCY = 4;

async function etagsUnder(prefix: string): Promise<Map<string, string>> {
  const etags = new Map<string, string>();
  let token: string | undefined;
  do {
    const page = await storage.list(prefix, token);
    page.objects.forEach(({ key, etag }) => etags.set(key.slice(prefix.length), etag));
    token = page.token ?? undefined;
  } while (token !== undefined);
  return etags;
}

// expect unknown
export const offsiteReplicaRepair = guaranteed(
  [storage.writesUnder(REPLICA), storage.writesAtMost(MAX_COPIES), storage.removesAtMost(0)],
  async () => {
    const primary = await etagsUnder(PRIMARY);
    const replica = await etagsUnder(REPLICA);
    const outdated = [...primary].filter(([path, etag]) => replica.get(path) !== etag).map(([path]) => path);

    const queue = outdated.slice(0, MAX_COPIES);
    const failed: string[] = [];
    async function worker() {
      for (let path = queue.shift(); path !== undefined; path = queue.shift()) {
        try {
          await storage.copy(PRIMARY + path, REPLICA + path);
        } catch {
          failed.push(path);
        }
      }
    }
    await Promise.all(Array.from({ length: CONCURRENCY }, worker));

    return {
      outdated: outdated.length,
      failed,
      onlyInReplica: [...replica.keys()].filter((path) => !primary.has(path)),
    };
  },
);
