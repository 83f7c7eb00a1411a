import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const MAX_CHARACTERS = 1_000_000;
const EXTENSIONS: Record<Attachment["type"], string> = { "text/plain": "txt", "text/csv": "csv" };

interface Attachment {
  name: string;
  type: "text/plain" | "text/csv";
  content: string;
}

const safeName = (name: string): string => name.replace(/[^a-zA-Z0-9_-]/g, "_").slice(0, 64) || "file";

// expect proved
export const saveAttachments = guaranteed(
  [storage.noTraversal(), storage.writesUnder("attachments/"), storage.charactersAtMost(MAX_CHARACTERS)],
  async (attachments: Attachment[]) => {
    const size = attachments.reduce((sum, { content }) => sum + content.length, 0);
    if (size > MAX_CHARACTERS) throw new RangeError(`${size} characters is too much`);

    const keys: string[] = [];
    for (const { name, type, content } of attachments) {
      const key = `attachments/${safeName(name)}.${EXTENSIONS[type]}`;
      await storage.write(key, content, { contentType: type });
      keys.push(key);
    }
    return keys;
  },
);
