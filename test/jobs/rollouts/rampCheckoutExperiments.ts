import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

// Going past half of the traffic needs a product sign-off, so this job stops there.
const STEPS = [1, 5, 10, 25, 50];
const SOAK_HOURS = 24;

const hoursSince = (iso: string) => (Date.now() - new Date(iso).valueOf()) / 3_600_000;

function nextPercent(flag: rollouts.Flag, health: rollouts.Health): number | undefined {
  if (health.status !== "healthy" || health.errorRate > 0.02) return 0;
  if (hoursSince(flag.changedAt) < SOAK_HOURS) return undefined;
  return STEPS.find((step) => step > flag.percent);
}

// expect proved
export const rampCheckoutExperiments = guaranteed(
  [rollouts.percentAtMost(50), rollouts.onlyFlagsUnder("checkout.")],
  async (env: rollouts.Environment) => {
    const [flags, health] = await Promise.all([rollouts.flags(env), rollouts.health("checkout", env)]);
    const running = flags.filter((flag) => flag.key.startsWith("checkout.") && !flag.permanent && flag.percent > 0);

    const changes: string[] = [];
    for (const flag of running) {
      const percent = nextPercent(flag, health);
      if (percent === undefined) continue;
      await rollouts.setFlag(flag.key, env, percent);
      changes.push(`${flag.key}: ${flag.percent}% -> ${percent}%`);
    }
    return changes;
  },
);
