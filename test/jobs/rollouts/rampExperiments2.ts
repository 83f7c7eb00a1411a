import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const PREFIX = "checkout.";
const LADDER = [1, 5, 10, 25, 50];
const SOAK_HOURS = 24;

const hoursSince = (iso: string): number => (Date.now() - new Date(iso).valueOf()) / 3_600_000;

// expect proved
export const rampExperiments = guaranteed(
  [rollouts.percentAtMost(50), rollouts.onlyFlagsUnder(PREFIX)],
  async (env: rollouts.Environment) => {
    const [flags, health] = await Promise.all([rollouts.flags(env), rollouts.health("checkout", env)]);
    const running = flags.filter(({ key, percent, permanent }) => key.startsWith(PREFIX) && percent > 0 && !permanent);

    if (health.status !== "healthy" || health.errorRate > 0.02) {
      const recent = running.filter((flag) => hoursSince(flag.changedAt) < SOAK_HOURS);
      await Promise.all(recent.map((flag) => rollouts.setFlag(flag.key, env, 0)));
      return { rolledBack: recent.map((flag) => flag.key), raised: [] };
    }

    const raised: string[] = [];
    for (const flag of running) {
      if (hoursSince(flag.changedAt) < SOAK_HOURS) continue;
      const next = LADDER.find((step) => step > flag.percent);
      if (next === undefined) continue;
      await rollouts.setFlag(flag.key, env, next);
      raised.push(`${flag.key}: ${flag.percent}% to ${next}%`);
    }
    return { rolledBack: [], raised };
  },
);
