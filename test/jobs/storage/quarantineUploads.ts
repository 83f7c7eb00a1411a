import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

type Result<T> = { ok: true; value: T } | { ok: false; error: unknown };

async function attempt<T>(work: Promise<T>): Promise<Result<T>> {
  try {
    return { ok: true, value: await work };
  } catch (error) {
    return { ok: false, error };
  }
}

const RISKY = [".exe", ".bat", ".scr"];

// expect proved
export const quarantineUploads = guaranteed(
  [storage.copiesBeforeRemoving(), storage.writesUnder("quarantine/"), storage.writesAtMost(1000)],
  async () => {
    const { objects } = await storage.list("uploads/");
    for (const object of objects) {
      const name = object.key.slice("uploads/".length);
      if (!RISKY.some((ending) => name.toLowerCase().endsWith(ending)) && object.tags.scan !== "infected") continue;

      const outcome = await attempt(storage.copy(object.key, `quarantine/${name}`));
      if (!outcome.ok) {
        console.error(name, outcome.error);
        continue;
      }
      await storage.remove(object.key);
    }
  },
);
