import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const OLD_PREFIX = "legacy/files/";
const NEW_PREFIX = "attachments/";

async function mapWithConcurrency<T, R>(items: T[], limit: number, task: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  let next = 0;
  const worker = async () => {
    while (next < items.length) {
      const index = next++;
      results[index] = await task(items[index]);
    }
  };
  await Promise.all(Array.from({ length: limit }, worker));
  return results;
}

async function move(object: storage.StoredObject): Promise<"moved" | "mismatch" | "error"> {
  const destination = NEW_PREFIX + object.key.slice(OLD_PREFIX.length);
  try {
    const { etag } = await storage.copy(object.key, destination);
    if (etag !== object.etag) return "mismatch";
    await storage.remove(object.key);
    return "moved";
  } catch {
    return "error";
  }
}

// expect proved
export const moveLegacyAttachments = guaranteed(
  [storage.copiesBeforeRemoving(), storage.writesUnder("attachments/"), storage.removesUnder(["legacy/files/"])],
  async () => {
    const { objects, token } = await storage.list(OLD_PREFIX);
    const movable = objects.filter((object) => !object.legalHold);
    const outcomes = await mapWithConcurrency(movable, 4, move);

    return {
      moved: outcomes.filter((outcome) => outcome === "moved").length,
      problems: movable.filter((_, i) => outcomes[i] !== "moved").map((object) => object.key),
      more: token !== null,
    };
  },
);
