import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

async function retry<T>(operation: () => Promise<T>, attempts = 4): Promise<T> {
  let lastError: unknown;
  for (let attempt = 1; attempt <= attempts; attempt++) {
    try {
      return await operation();
    } catch (error) {
      lastError = error;
      await new Promise((resolve) => setTimeout(resolve, 100 * 2 ** attempt + Math.random() * 50));
    }
  }
  throw lastError;
}

// expect proved
export const archiveLogs = guaranteed(
  [storage.copiesBeforeRemoving(), storage.writesUnder("archive/"), storage.removesUnder(["logs/"])],
  async (before: string) => {
    const { objects } = await retry(() => storage.list("logs/"));
    const old = objects.filter(({ modifiedAt, tier }) => tier === "hot" && modifiedAt < before);

    for (const { key } of old) {
      await retry(() => storage.copy(key, `archive/${key}`));
      await retry(() => storage.remove(key));
    }
    return old.length;
  },
);
