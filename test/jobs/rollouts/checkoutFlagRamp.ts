import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

const PREFIX = "checkout.";
const STEPS = [1, 5, 10, 25, 50];
const SOAK_HOURS = 24;

const hasSoaked = (flag: rollouts.Flag) => Date.now() - Date.parse(flag.changedAt) >= SOAK_HOURS * 3_600_000;

// expect proved
export const checkoutFlagRamp = guaranteed([rollouts.onlyFlagsUnder(PREFIX), rollouts.percentAtMost(50)], async () => {
  const [flags, health] = await Promise.all([rollouts.flags("production"), rollouts.health("checkout", "production")]);
  const ramping = flags.filter(
    (flag) => flag.key.startsWith(PREFIX) && !flag.permanent && flag.percent > 0 && flag.percent < 100,
  );

  if (health.status !== "healthy" || health.errorRate > 0.01) {
    await Promise.all(ramping.map(({ key }) => rollouts.setFlag(key, "production", 0)));
    await chat.post("#checkout", `Checkout is unhealthy; switched off ${ramping.length} ramping flags.`);
    return;
  }

  for (const flag of ramping.filter(hasSoaked)) {
    const next = STEPS.find((step) => step > flag.percent);
    if (next === undefined) continue; // going past 50% is a manual decision
    await rollouts.setFlag(flag.key, "production", next);
    await chat.post("#checkout", `${flag.key}: ${flag.percent}% -> ${next}%`);
  }
});
