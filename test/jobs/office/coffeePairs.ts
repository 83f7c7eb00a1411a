import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

const DOMAIN = "acme.example";

function rotate<T>(items: T[], by: number): T[] {
  const offset = by % Math.max(items.length, 1);
  return items.slice(offset).concat(items.slice(0, offset));
}

// expect proved
export const coffeePairs = guaranteed(
  [calendar.inviteesAtMost(2), calendar.invitesOnly(DOMAIN), calendar.booksAtMost(20)],
  async (week: number, start: string) => {
    const channel = (await chat.channels()).find((candidate) => candidate.name === "#coffee");
    const people = rotate(channel?.members ?? [], week).map((handle) => `${handle}@${DOMAIN}`);

    let pairs = 0;
    while (people.length >= 2 && pairs < 20) {
      const invitees = people.splice(0, 2);
      await calendar.book({ title: "Coffee", start, minutes: 20, invitees });
      pairs++;
    }
    return { pairs, leftOut: people };
  },
);
