import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const TRASH = "trash/";
const HOME = "drive/";
const MAX_FILES = 300;

async function listAll(prefix: string): Promise<storage.StoredObject[]> {
  let listing = await storage.list(prefix);
  let objects = listing.objects;
  while (listing.token) {
    listing = await storage.list(prefix, listing.token);
    objects = objects.concat(listing.objects);
  }
  return objects;
}

// expect proved
export const restoreFromTrash = guaranteed(
  [
    storage.copiesBeforeRemoving(),
    storage.removesUnder([TRASH]),
    storage.writesUnder(HOME),
    storage.removesAtMost(MAX_FILES),
  ],
  async (userId: string, deletedSince: string) => {
    const [trashed, present] = await Promise.all([listAll(`${TRASH}${userId}/`), listAll(`${HOME}${userId}/`)]);
    const taken = new Set(present.map(({ key }) => key));
    const wanted = trashed
      .filter(({ modifiedAt }) => new Date(modifiedAt) >= new Date(deletedSince))
      .slice(0, MAX_FILES);

    const restored: string[] = [];
    for (const object of wanted) {
      let destination = HOME + object.key.slice(TRASH.length);
      while (taken.has(destination)) destination += ".restored";
      taken.add(destination);

      const { etag } = await storage.copy(object.key, destination);
      if (etag === object.etag && !object.legalHold) await storage.remove(object.key);
      restored.push(destination);
    }
    return restored;
  },
);
