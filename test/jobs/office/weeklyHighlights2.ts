import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const SOURCES = ["#shipped", "#kudos", "#customer-love"];
const MESSAGE_LIMIT = 500;

function truncate(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 3)}...`;
}

const popularity = (message: chat.Message) => message.reactions?.reduce((sum, { count }) => sum + count, 0) ?? 0;

// expect proved
export const weeklyHighlights = guaranteed(
  [chat.textAtMost(500), chat.postsAtMost(6), chat.postsOnlyTo(["#general"])],
  async () => {
    const perChannel = await Promise.all(
      SOURCES.map(async (channel) => {
        const messages = await chat.history(channel, 300);
        return messages.filter((m) => !m.bot).map((m) => ({ ...m, channel, score: popularity(m) }));
      }),
    );

    const top = perChannel
      .flat()
      .filter(({ score }) => score >= 3)
      .sort((a, b) => b.score - a.score)
      .slice(0, 5);
    if (top.length === 0) return;

    const header = await chat.post("#general", "This week's highlights, in the thread:");
    for (const [index, { user, channel, text }] of top.entries()) {
      const line = `${index + 1}. <@${user}> in ${channel}: ${text.replace(/\s+/g, " ")}`;
      await chat.post("#general", truncate(line, MESSAGE_LIMIT), { thread: header.ts });
    }
  },
);
