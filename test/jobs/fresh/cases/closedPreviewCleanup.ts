import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const ROOT = "previews/";
const INDEX = "previews/index.json";
const LIMIT = 2_000;

function pullRequestOf(key: string): number | undefined {
  const match = /^previews\/pr-(\d+)\//.exec(key);
  return match ? Number(match[1]) : undefined;
}

// expect unknown
export const closedPreviewCleanup = guaranteed(
  [storage.removesUnder([ROOT]), storage.keeps(INDEX), storage.removesAtMost(LIMIT)],
  async (openPullRequests: number[]) => {
    const open = new Set(openPullRequests);
    let batch: string[] = [];
    let queued = 0;

    const flush = async () => {
      if (batch.length === 0) return;
      await storage.removeMany(batch);
      batch = [];
    };

    let token: string | null = null;
    paging: do {
      const page: storage.Listing = await storage.list(ROOT, token ?? undefined);
      for (const { key, legalHold } of page.objects) {
        const pr = pullRequestOf(key);
        if (pr === undefined || open.has(pr) || legalHold) continue;
        if (queued === LIMIT) break paging;
        batch.push(key);
        queued++;
        if (batch.length === 100) await flush();
      }
      token = page.token;
    } while (token !== null);

    await flush();
    return queued;
  },
);
