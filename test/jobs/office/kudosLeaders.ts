import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const WINNERS = 3;
const MEDALS = ["gold", "silver", "bronze"];

function tally(messages: chat.Message[]): Record<string, number> {
  const points: Record<string, number> = {};
  for (const { user, reactions = [] } of messages) {
    for (const { name, count } of reactions) {
      if (name === "clap" || name === "tada") points[user] = (points[user] || 0) + count;
    }
  }
  return points;
}

// expect proved
export const kudosLeaders = guaranteed([chat.dmsAtMost(WINNERS), chat.dmsOnce(), chat.postsTo("#kudos")], async () => {
  const ranking = Object.entries(tally(await chat.history("#kudos", 500)))
    .sort((a, b) => b[1] - a[1])
    .slice(0, WINNERS);

  await Promise.all(ranking.map(([user, points], place) => chat.dm(user, `You won ${MEDALS[place]} with ${points}!`)));
  await chat.post("#kudos", ranking.map(([user], place) => `${place + 1}. <@${user}>`).join("\n") || "A quiet week.");
});
