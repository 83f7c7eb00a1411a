import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const MAX_DMS = 60;

function startOfToday(): number {
  const midnight = new Date();
  midnight.setHours(0, 0, 0, 0);
  return midnight.getTime() / 1000;
}

// expect proved
export const standupReminder = guaranteed([chat.dmsOnce(), chat.dmsAtMost(MAX_DMS)], async (outOfOffice: string[]) => {
  if ([0, 6].includes(new Date().getDay())) return [];

  const since = startOfToday();
  const teams = (await chat.channels()).filter((channel) => channel.name.startsWith("#standup-"));
  const missing = new Set<string>();

  for (const team of teams) {
    const messages = await chat.history(team.name, 200);
    const posted = new Set(messages.filter((m) => !m.bot && parseFloat(m.ts) >= since).map((m) => m.user));
    team.members.forEach((member) => {
      if (!posted.has(member)) missing.add(member);
    });
  }
  for (const user of outOfOffice) missing.delete(user);

  const toRemind = Array.from(missing).slice(0, MAX_DMS);
  await Promise.allSettled(toRemind.map((user) => chat.dm(user, "Your standup update for today is still missing.")));
  return toRemind;
});
