import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const MAX_NUDGES = 60;

async function whoHasNotPosted(channel: chat.Channel, sinceSeconds: number): Promise<string[]> {
  const messages = await chat.history(channel.name, 200);
  const posted = new Set(
    messages.filter((message) => !message.bot && parseFloat(message.ts) >= sinceSeconds).map(({ user }) => user),
  );
  return channel.members.filter((member) => !posted.has(member));
}

// expect proved
export const standupNudges = guaranteed([chat.dmsOnce(), chat.dmsAtMost(60)], async (outOfOffice: string[]) => {
  const midnight = new Date().setHours(0, 0, 0, 0) / 1000;
  const standups = (await chat.channels()).filter(({ name }) => name.endsWith("-standup"));

  const missing: string[] = [];
  for (const channel of standups) {
    missing.push(...(await whoHasNotPosted(channel, midnight)));
  }

  const recipients = [...new Set(missing)].filter((user) => !outOfOffice.includes(user)).slice(0, MAX_NUDGES);
  const results = await Promise.allSettled(
    recipients.map((user) => chat.dm(user, "Friendly reminder: your stand-up update is due by 10:30.")),
  );
  return results.filter((result) => result.status === "fulfilled").length;
});
