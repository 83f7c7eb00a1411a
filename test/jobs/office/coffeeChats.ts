import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

function shuffle<T>(items: readonly T[]): T[] {
  const copy = [...items];
  for (let i = copy.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [copy[i], copy[j]] = [copy[j], copy[i]];
  }
  return copy;
}

async function firstCommonSlot(people: string[], slots: string[]): Promise<string | null> {
  for (const slot of slots) {
    const free = await Promise.all(people.map((person) => calendar.isFree(person, slot)));
    if (free.every(Boolean)) return slot;
  }
  return null;
}

// expect proved
export const coffeeChats = guaranteed(
  [calendar.inviteesAtMost(3), calendar.invitesOnly("example.com")],
  async (slots: string[]) => {
    const channel = (await chat.channels()).find(({ name }) => name === "#coffee-chats");
    if (!channel) return 0;

    const pool = shuffle(channel.members.map((handle) => `${handle}@example.com`));
    let booked = 0;
    while (pool.length >= 2) {
      const group = pool.splice(0, pool.length === 3 ? 3 : 2);
      const start = await firstCommonSlot(group, slots);
      if (start === null) continue;
      await calendar.book({ title: "Coffee chat", start, minutes: 25, invitees: group });
      booked++;
    }

    await chat.post(channel.name, `${booked} coffee chats are in the calendar for this week.`);
    return booked;
  },
);
