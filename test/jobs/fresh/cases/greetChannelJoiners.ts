import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as storage from "../trusted/storage.js";

const STATE_PREFIX = "bots/greeter/";
const MAX_GREETINGS = 25;

async function loadRoster(key: string): Promise<Set<string> | undefined> {
  const { objects } = await storage.list(key);
  if (!objects.some((object) => object.key === key)) return undefined;
  return new Set((await storage.read(key)).split("\n").filter(Boolean));
}

// expect proved
export const greetChannelJoiners = guaranteed(
  [chat.dmsOnce(), chat.dmsAtMost(MAX_GREETINGS), storage.writesUnder(STATE_PREFIX), storage.writesAtMost(1)],
  async (channelName: string) => {
    const channel = (await chat.channels()).find(({ name }) => name === channelName);
    if (!channel) throw new Error(`No such channel: ${channelName}`);

    const key = `${STATE_PREFIX}${channel.name.slice(1)}.txt`;
    // On the first run, everyone who is already there counts as greeted.
    const known = (await loadRoster(key)) ?? new Set(channel.members);
    const joiners = Array.from(new Set(channel.members))
      .filter((member) => !known.has(member))
      .slice(0, MAX_GREETINGS);

    const text = `Welcome to ${channel.name}! ${channel.topic ?? "Have a look at the pinned messages."}`;
    const outcomes = await Promise.allSettled(joiners.map((member) => chat.dm(member, text)));
    outcomes.forEach((outcome, i) => {
      if (outcome.status === "fulfilled") known.add(joiners[i]);
    });

    await storage.write(key, [...known].sort().join("\n"));
    return joiners;
  },
);
