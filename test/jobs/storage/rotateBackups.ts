import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const LATEST = "backups/latest.tar.gz";
const POLICY = { keep: 14, maxPerRun: 50 };

const newestFirst = (a: storage.StoredObject, b: storage.StoredObject): number =>
  Date.parse(b.modifiedAt) - Date.parse(a.modifiedAt);

// expect proved
export const rotateBackups = guaranteed(
  [storage.keeps(LATEST), storage.removesAtMost(50), storage.respectsHolds()],
  async () => {
    const { objects } = await storage.list("backups/");
    const expired = objects
      .filter((object) => object.key !== LATEST && object.key.endsWith(".tar.gz"))
      .sort(newestFirst)
      .slice(POLICY.keep)
      .filter((object) => !object.legalHold)
      .map((object) => object.key);

    if (expired.length === 0) {
      console.log("Nothing to rotate");
      return [];
    }

    const { failed } = await storage.removeMany(expired.slice(0, POLICY.maxPerRun));
    failed.forEach((key) => console.warn("Could not remove", key));
    return failed;
  },
);
