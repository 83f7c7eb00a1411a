import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

const isFinished = (flag: rollouts.Flag) => !flag.permanent && (flag.percent === 100 || flag.percent === 0);

// expect proved
export const retireFinishedFlags = guaranteed([rollouts.keepsPermanentFlags(), chat.dmsOnce()], async () => {
  const cutoff = new Date(Date.now() - 120 * 86_400_000).toISOString();
  const [production, staging] = await Promise.all([rollouts.flags("production"), rollouts.flags("staging")]);
  const stagingByKey = new Map(staging.map((flag) => [flag.key, flag]));
  const removedByOwner: Record<string, string[]> = Object.create(null);

  for (const flag of production) {
    if (!isFinished(flag) || flag.changedAt > cutoff) continue;

    const inStaging = stagingByKey.get(flag.key);
    if (inStaging && inStaging.changedAt > cutoff) continue;

    await rollouts.deleteFlag(flag.key);
    (removedByOwner[flag.owner] ??= []).push(flag.key);
  }

  for (const [owner, keys] of Object.entries(removedByOwner)) {
    await chat.dm(owner, `These flags had not changed in 120 days and were removed: ${keys.sort().join(", ")}`);
  }
  return Object.values(removedByOwner).flat();
});
