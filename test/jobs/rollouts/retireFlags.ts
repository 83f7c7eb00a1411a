import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

function isFinished(flag: rollouts.Flag, cutoff: Date): boolean {
  if (flag.permanent) return false;
  return (flag.percent === 0 || flag.percent === 100) && new Date(flag.changedAt) < cutoff;
}

// expect proved
export const retireFlags = guaranteed([rollouts.keepsPermanentFlags(), chat.dmsOnce()], async () => {
  const cutoff = new Date(Date.now() - 60 * 86_400_000);
  const byOwner = new Map<string, string[]>();

  for (const flag of await rollouts.flags("production")) {
    if (!isFinished(flag, cutoff)) continue;
    await rollouts.deleteFlag(flag.key);
    byOwner.set(flag.owner, [...(byOwner.get(flag.owner) ?? []), flag.key]);
  }

  await Promise.all(
    Array.from(byOwner, ([owner, keys]) =>
      chat.dm(owner, `Retired ${keys.length} of your flags: ${keys.sort().join(", ")}`),
    ),
  );
});
