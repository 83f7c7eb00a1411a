import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const MIRRORS = { engineering: "#eng", sales: "#sales", support: "#support" } as const;
type Audience = keyof typeof MIRRORS;

const isAudience = (word: string): word is Audience => Object.hasOwn(MIRRORS, word);

// expect proved
export const relayAnnouncements = guaranteed(
  [chat.postsOnlyTo(["#eng", "#sales", "#support"]), chat.neverSays("@channel"), chat.postsAtMost(20)],
  async (sinceTs: string) => {
    const messages = await chat.history("#announcements", 20);

    for (const message of messages.toReversed()) {
      if (message.ts <= sinceTs) continue;
      const match = message.text.match(/^\[(\w+)\]\s*(.*)$/s);
      if (!match) continue;

      const [, audience, text] = match;
      if (text.includes("@channel")) continue;
      if (isAudience(audience)) await chat.post(MIRRORS[audience], text);
    }
    return messages[0]?.ts ?? sinceTs;
  },
);
