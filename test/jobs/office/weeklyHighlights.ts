import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const SOURCES = ["#product", "#engineering", "#wins"];
const DIGEST = "#weekly-digest";
const MAX_LENGTH = 3000;

const reactionCount = (message: chat.Message) => message.reactions?.reduce((n, { count }) => n + count, 0) ?? 0;

// expect proved
export const weeklyHighlights = guaranteed(
  [chat.postsTo(DIGEST), chat.postsAtMost(1), chat.textAtMost(MAX_LENGTH)],
  async () => {
    const since = Date.now() / 1000 - 7 * 86_400;
    const perChannel = await Promise.all(
      SOURCES.map(async (channel) => {
        const messages = await chat.history(channel, 500);
        return messages
          .filter((m) => !m.bot && Number(m.ts) >= since)
          .map((m) => ({ channel, text: m.text, score: reactionCount(m) }));
      }),
    );

    const top = perChannel
      .flat()
      .sort((a, b) => b.score - a.score)
      .slice(0, 10);
    const lines = top.map(
      ({ channel, text, score }, i) => `${i + 1}. ${text.split("\n")[0]} (${channel}, ${score} reactions)`,
    );

    let digest = "*This week's highlights*";
    for (const line of lines) {
      if (digest.length + line.length + 1 > MAX_LENGTH) break;
      digest += "\n" + line;
    }
    await chat.post(DIGEST, digest);
  },
);
