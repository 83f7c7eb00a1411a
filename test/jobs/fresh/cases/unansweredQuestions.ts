import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const HELP_CHANNELS = ["#help-it", "#help-data", "#help-platform"];
const BUMPS_PER_CHANNEL = 5;
const WAIT_SECONDS = 4 * 3600;
const HANDLED = new Set(["eyes", "white_check_mark"]);

function isUnanswered(message: chat.Message, now: number): boolean {
  if (message.bot || !/\?\s*$/.test(message.text)) return false;
  if (message.reactions?.some(({ name }) => HANDLED.has(name))) return false;
  return now - Number.parseFloat(message.ts) > WAIT_SECONDS;
}

// expect proved
export const unansweredQuestions = guaranteed(
  [chat.postsOnlyTo(HELP_CHANNELS), chat.postsPerChannel(BUMPS_PER_CHANNEL), chat.neverSays("@channel")],
  async () => {
    const now = Date.now() / 1000;
    const counts = await Promise.all(
      HELP_CHANNELS.map(async (channel) => {
        const open = (await chat.history(channel, 200)).filter((message) => isUnanswered(message, now));
        for (const { ts } of open.slice(0, BUMPS_PER_CHANNEL)) {
          await chat.post(channel, "This question is still open. Can someone on the rota take a look?", { thread: ts });
        }
        return [channel, open.length] as const;
      }),
    );
    return Object.fromEntries(counts);
  },
);
