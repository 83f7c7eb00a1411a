import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const MIN_REPLICAS = 2;
const MAX_REPLICAS = 120;
const HEADROOM: Record<rollouts.Service["tier"], number> = { critical: 1.5, standard: 1.2, batch: 0 };

const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));

// expect proved
export const prewarmForSale = guaranteed(
  [rollouts.replicasBetween(MIN_REPLICAS, MAX_REPLICAS)],
  async (forecastRps: number, currentRps: number) => {
    const growth = forecastRps / currentRps;
    if (!(growth > 1 && growth <= 20)) throw new RangeError(`Implausible traffic growth: ${growth}`);

    const plan = (await rollouts.services("production"))
      .filter(({ tier, replicas }) => tier !== "batch" && replicas > 0)
      .map(({ name, tier, replicas }) => ({
        name,
        from: replicas,
        to: clamp(Math.ceil(replicas * growth * HEADROOM[tier]), MIN_REPLICAS, MAX_REPLICAS),
      }))
      .filter(({ from, to }) => to > from);

    for (let i = 0; i < plan.length; i += 4) {
      await Promise.all(plan.slice(i, i + 4).map(({ name, to }) => rollouts.scale(name, "production", to)));
    }
    return plan;
  },
);
