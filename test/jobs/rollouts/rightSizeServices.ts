import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

const MIN_REPLICAS = 2;
const MAX_REPLICAS = 40;
const TARGET_CPU: Record<rollouts.Service["tier"], number> = { critical: 0.45, standard: 0.6, batch: 0.8 };

function desiredReplicas({ replicas, cpu, tier }: rollouts.Service): number | undefined {
  if (cpu === undefined || !Number.isFinite(cpu) || replicas === 0) return undefined;
  const ideal = Math.ceil((replicas * cpu) / TARGET_CPU[tier]);
  // Never give up more than half of the capacity in one go.
  const wanted = Math.max(ideal, Math.ceil(replicas / 2));
  return Math.min(MAX_REPLICAS, Math.max(MIN_REPLICAS, wanted));
}

// expect proved
export const rightSizeServices = guaranteed(
  [rollouts.replicasBetween(MIN_REPLICAS, MAX_REPLICAS), chat.postsAtMost(1)],
  async (env: rollouts.Environment) => {
    const plan: { name: string; from: number; to: number }[] = [];
    for (const service of await rollouts.services(env)) {
      const to = desiredReplicas(service);
      if (to !== undefined && to !== service.replicas) plan.push({ name: service.name, from: service.replicas, to });
    }

    for (const { name, to } of plan) await rollouts.scale(name, env, to);

    if (plan.length > 0) {
      const lines = plan.map(({ name, from, to }) => `${name}: ${from} -> ${to}`);
      await chat.post("#capacity", [`Resized in ${env}:`, ...lines].join("\n"));
    }
    return plan;
  },
);
