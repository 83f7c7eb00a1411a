import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const CHANNEL = "#standup";

function postedSince(messages: chat.Message[], since: number): Set<string> {
  return new Set(messages.filter((m) => !m.bot && Number.parseFloat(m.ts) * 1000 >= since).map((m) => m.user));
}

// expect proved
export const standupNudges = guaranteed([chat.dmsOnce(), chat.postsOnlyTo([CHANNEL])], async (away: string[]) => {
  const weekday = new Date().getUTCDay();
  if (weekday === 0 || weekday === 6) return;

  const channel = (await chat.channels()).find(({ name }) => name === CHANNEL);
  if (!channel) throw new Error(`${CHANNEL} does not exist`);

  const done = postedSince(await chat.history(channel.name, 200), Date.now() - 12 * 3_600_000);
  let nudged = 0;
  for (const member of new Set(channel.members)) {
    if (done.has(member) || away.includes(member)) continue;
    await chat.dm(member, "Your stand-up note is still missing.");
    nudged += 1;
  }
  if (nudged === 0) await chat.post(channel.name, "Everyone has posted.");
});
