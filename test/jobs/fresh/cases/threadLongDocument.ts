import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as storage from "../trusted/storage.js";

const MESSAGE_LIMIT = 3000;
const MAX_REPLIES = 15;

function toMessages(text: string): string[] {
  const messages: string[] = [];
  let current = "";
  for (const raw of text.split(/\n{2,}/)) {
    const paragraph = raw.trim().slice(0, MESSAGE_LIMIT);
    if (!paragraph) continue;
    const joined = current ? `${current}\n\n${paragraph}` : paragraph;
    if (joined.length <= MESSAGE_LIMIT) {
      current = joined;
    } else {
      messages.push(current);
      current = paragraph;
    }
  }
  if (current) messages.push(current);
  return messages;
}

// expect proved
export const threadLongDocument = guaranteed(
  (channel) => [
    chat.postsTo(channel),
    chat.postsOnlyTo([channel]),
    chat.textAtMost(MESSAGE_LIMIT),
    chat.postsAtMost(MAX_REPLIES + 1),
  ],
  async (channel: string, documentKey: string) => {
    const [heading = "", ...rest] = (await storage.read(documentKey)).split("\n");
    const title = heading.replace(/^#+\s*/, "").slice(0, 200) || "Untitled";
    const replies = toMessages(rest.join("\n"));
    if (replies.length > MAX_REPLIES) throw new RangeError(`${documentKey} is too long for a thread`);

    const { ts } = await chat.post(channel, `*${title}* (full text in the thread)`);
    for (const reply of replies) {
      await chat.post(channel, reply, { thread: ts });
    }
    return ts;
  },
);
