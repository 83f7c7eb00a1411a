import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

function shuffle<T>(items: T[]): T[] {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [result[i], result[j]] = [result[j], result[i]];
  }
  return result;
}

function pairUp(people: string[]): string[][] {
  const groups: string[][] = [];
  for (let i = 0; i + 1 < people.length; i += 2) groups.push([people[i], people[i + 1]]);
  if (people.length % 2 === 1 && groups.length > 0) groups[0].push(people[people.length - 1]);
  return groups;
}

// expect proved
export const coffeeRoulette = guaranteed(
  [calendar.inviteesAtMost(3), calendar.invitesOnly("example.com"), chat.postsOnlyTo(["#coffee"])],
  async (start: string) => {
    const channel = (await chat.channels()).find((c) => c.name === "#coffee");
    if (!channel) return;

    const groups = pairUp(shuffle(channel.members));
    for (const group of groups) {
      await calendar.book({
        title: "Coffee chat",
        start,
        minutes: 20,
        invitees: group.map((handle) => `${handle}@example.com`),
      });
    }
    await chat.post(channel.name, `${groups.length} coffee chats are in the calendar.`);
  },
);
