import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const EXEMPT = new Set(["#general", "#random"]);
const MAX_REMINDERS = 15;
const REMINDER = "This channel has no topic. Could someone add a line about what it is for?";

async function alreadyReminded(channel: string): Promise<boolean> {
  const messages = await chat.history(channel, 50);
  return messages.some(({ bot, text }) => bot && text === REMINDER);
}

// expect proved
export const missingTopicReminder = guaranteed(
  [chat.postsPerChannel(1), chat.postsAtMost(MAX_REMINDERS)],
  async ({ dryRun = false }: { dryRun?: boolean } = {}) => {
    const names = (await chat.channels())
      .filter((channel) => !channel.isPrivate && !channel.topic?.trim() && !EXEMPT.has(channel.name))
      .sort((a, b) => b.members.length - a.members.length)
      .map((channel) => channel.name);

    const unique = [...new Set(names)];
    const reminded = await Promise.all(unique.map(alreadyReminded));
    const targets = unique.filter((_, index) => !reminded[index]).slice(0, MAX_REMINDERS);

    if (!dryRun) await Promise.all(targets.map((name) => chat.post(name, REMINDER)));
    return targets;
  },
);
