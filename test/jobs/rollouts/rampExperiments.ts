import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const STEPS = [1, 5, 10, 25, 50];
const SOAK_HOURS = 24;

const hoursSince = (iso: string): number => (Date.now() - Date.parse(iso)) / 36e5;

// expect proved
export const rampExperiments = guaranteed([rollouts.percentAtMost(50), rollouts.onlyFlagsUnder("exp.")], async () => {
  const [all, status] = await Promise.all([rollouts.flags("production"), rollouts.health("web", "production")]);
  const running = all.filter((flag) => flag.key.startsWith("exp.") && flag.percent > 0);

  if (status.status !== "healthy" || status.errorRate > 0.02) {
    await Promise.allSettled(running.map(({ key }) => rollouts.setFlag(key, "production", 0)));
    return "halted";
  }

  for (const flag of running) {
    const next = STEPS.find((step) => step > flag.percent);
    if (next !== undefined && hoursSince(flag.changedAt) >= SOAK_HOURS) {
      await rollouts.setFlag(flag.key, "production", next);
    }
  }
  return "ramped";
});
