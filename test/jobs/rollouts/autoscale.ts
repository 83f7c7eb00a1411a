import { guaranteed, onlyEffects } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const LIMITS = {
  critical: { min: 4, max: 40 },
  standard: { min: 2, max: 20 },
  batch: { min: 1, max: 10 },
} satisfies Record<rollouts.Service["tier"], { min: number; max: number }>;

const TARGET_CPU = 0.6;

const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

// expect proved
export const autoscale = guaranteed(
  [rollouts.replicasBetween(1, 40), onlyEffects(rollouts.services, rollouts.scale)],
  async (env: rollouts.Environment) => {
    const changes: string[] = [];
    for (const { name, tier, replicas, cpu } of await rollouts.services(env)) {
      if (cpu === undefined || !Number.isFinite(cpu)) continue;

      const { min, max } = LIMITS[tier];
      const wanted = clamp(Math.ceil((replicas * cpu) / TARGET_CPU), min, max);
      if (wanted === replicas) continue;

      await rollouts.scale(name, env, wanted);
      changes.push(`${name}: ${replicas} -> ${wanted}`);
    }
    return changes;
  },
);
