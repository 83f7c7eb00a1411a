import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const MAX_CHARACTERS = 1_000_000;

function redact(text: string): string {
  return text.replace(/Bearer\s+\S+/g, "Bearer [redacted]").replace(/[\w.+-]+@[\w.-]+/g, "[email]");
}

// expect proved
export const supportBundle = guaranteed(
  [storage.neverPublic(), storage.charactersAtMost(MAX_CHARACTERS), storage.writesAtMost(1)],
  async (deviceId: string, caseNumber: number) => {
    const { objects } = await storage.list(`device-logs/${deviceId}/`);
    const newestFirst = objects
      .filter((object) => object.tier === "hot")
      .sort((a, b) => b.modifiedAt.localeCompare(a.modifiedAt));

    let bundle = "";
    const omitted: string[] = [];
    for (const { key } of newestFirst) {
      let section: string;
      try {
        section = `===== ${key} =====\n${redact(await storage.read(key))}\n`;
      } catch {
        omitted.push(key);
        continue;
      }
      if (bundle.length + section.length > MAX_CHARACTERS) omitted.push(key);
      else bundle += section;
    }

    const key = `support/${caseNumber}/bundle.txt`;
    await storage.write(key, bundle, { acl: "private", contentType: "text/plain" });
    return { key, omitted };
  },
);
