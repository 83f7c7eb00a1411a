import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const PATTERNS = [
  { kind: "API token", pattern: /\btok_[A-Za-z0-9]{24,}\b/, severe: false },
  { kind: "connection string", pattern: /\b\w+:\/\/\w+:[^@\s]+@/, severe: true },
  { kind: "private key", pattern: /BEGIN [A-Z ]*PRIVATE KEY/, severe: true },
];

// expect proved
export const pastedTokenWatch = guaranteed(
  [chat.dmsOnce(), chat.pagesAtMost(3), chat.pagesOnly(["security"]), chat.postsAtMost(0)],
  async (depth: number = 100) => {
    const limit = Number.isInteger(depth) ? Math.min(Math.max(depth, 1), 1000) : 100;
    const warned = new Set<string>();
    const severeIn: string[] = [];

    for (const channel of await chat.channels()) {
      if (channel.isPrivate || channel.lastMessageAt === null) continue;
      for (const message of await chat.history(channel.name, limit)) {
        const hit = PATTERNS.find(({ pattern }) => pattern.test(message.text));
        if (!hit) continue;
        if (hit.severe && !severeIn.includes(channel.name)) severeIn.push(channel.name);
        if (message.bot || warned.has(message.user)) continue;

        warned.add(message.user);
        try {
          await chat.dm(message.user, `Your message in ${channel.name} seems to hold a ${hit.kind}. Please rotate it.`);
        } catch (error) {
          console.warn(`Could not warn ${message.user}`, error);
        }
      }
    }

    if (severeIn.length > 0) await chat.page("security", `Credentials were pasted in ${severeIn.join(", ")}`);
    return { warned: warned.size, severeIn };
  },
);
