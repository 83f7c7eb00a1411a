import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const CHANNEL = "#lunch";

function votes(message: chat.Message): number {
  return message.reactions?.find(({ name }) => name === "+1")?.count ?? 0;
}

function announcement(suggestions: chat.Message[]): string {
  if (suggestions.length === 0) return "No suggestions today, so it's the canteen.";
  const best = Math.max(...suggestions.map(votes));
  const winners = suggestions.filter((message) => votes(message) === best);
  const places = winners.map(({ text }) => text.replace(/^suggest:\s*/i, "")).join(" or ");
  return `Lunch is at ${places} (${best} votes).`;
}

// expect proved
export const lunchPoll = guaranteed(
  [chat.postsTo(CHANNEL), chat.postsAtMost(1), chat.neverSays("@channel")],
  async () => {
    const midnight = new Date().setHours(0, 0, 0, 0) / 1000;
    const recent = await chat.history(CHANNEL, 200).catch((): chat.Message[] => []);
    const suggestions = recent.filter(({ bot, ts, text }) => !bot && Number(ts) >= midnight && /^suggest:/i.test(text));

    // Suggestions are quoted, so defuse any mentions in them.
    await chat.post(CHANNEL, announcement(suggestions).replaceAll("@", "(at)"));
  },
);
