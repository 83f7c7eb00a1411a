// Deployments, capacity and feature flags.
import { calls, contract, effect, state } from "ts-surety";

export type Environment = "dev" | "staging" | "production";

export interface Service {
  name: string;
  tier: "critical" | "standard" | "batch";
  replicas: number;
  image: { tag: string; builtAt: string };
  cpu?: number;
}

export interface Flag {
  key: string;
  percent: number;
  owner: string;
  permanent?: boolean;
  changedAt: string;
}
export interface Release {
  service: string;
  tag: string;
  env: Environment;
}
export type Health = { status: "healthy"; errorRate: number } | { status: "degraded" | "down"; reason: string };

const muted = state<boolean>("rollouts.muted", false);

export const services = effect("rollouts.services", async (_env: Environment): Promise<Service[]> => [], {
  ensures: (rows) => rows.every(({ replicas }) => Number.isInteger(replicas) && replicas >= 0 && replicas <= 1000),
  benign: true,
});
export const flags = effect("rollouts.flags", async (_env: Environment): Promise<Flag[]> => [], {
  ensures: (rows) => rows.every(({ percent }) => percent >= 0 && percent <= 100),
  benign: true,
});
export const health = effect(
  "rollouts.health",
  async (_service: string, _env: Environment): Promise<Health> => ({ status: "healthy", errorRate: 0 }),
  { benign: true },
);
export const deploy = effect("rollouts.deploy", async (_release: Release): Promise<void> => {});
export const scale = effect(
  "rollouts.scale",
  async (_service: string, _env: Environment, _replicas: number): Promise<void> => {},
  {
    requires: (_service, _env, replicas) => Number.isInteger(replicas) && replicas >= 0,
  },
);
export const setFlag = effect(
  "rollouts.setFlag",
  async (_key: string, _env: Environment, _percent: number): Promise<void> => {},
  {
    requires: (_key, _env, percent) => percent >= 0 && percent <= 100,
  },
);
export const deleteFlag = effect("rollouts.deleteFlag", async (_key: string): Promise<void> => {});
export const muteAlerts = effect("rollouts.muteAlerts", async (_service: string): Promise<void> => {}, {
  sets: (service) => muted.set(service, true),
});
export const unmuteAlerts = effect("rollouts.unmuteAlerts", async (_service: string): Promise<void> => {}, {
  sets: (service) => muted.set(service, false),
});

const toProduction = calls(deploy).where(({ env }) => env === "production");
const environments = calls(deploy)
  .map(({ env }) => env)
  .concat(calls(scale).map((_service, env) => env))
  .concat(calls(setFlag).map((_key, env) => env));

export const neverTouches = contract("rollouts.neverTouches", (name: Environment) =>
  environments.every((env) => env !== name),
);
export const stagedFirst = contract("rollouts.stagedFirst", () =>
  toProduction.after(
    deploy,
    ([now], { args: [before] }) => before.env === "staging" && before.service === now.service && before.tag === now.tag,
  ),
);
export const healthyInStaging = contract("rollouts.healthyInStaging", () =>
  toProduction.after(
    health,
    ([{ service }], { args, result }) => args[0] === service && args[1] === "staging" && result.status === "healthy",
  ),
);
export const deploysAtMost = contract("rollouts.deploysAtMost", (n: number) => calls(deploy).count().atMost(n));
export const replicasBetween = contract("rollouts.replicasBetween", (low: number, high: number) =>
  calls(scale).every((_service, _env, replicas) => replicas >= low && replicas <= high),
);
export const percentAtMost = contract("rollouts.percentAtMost", (n: number) =>
  calls(setFlag).every((_key, _env, percent) => percent <= n),
);
export const onlyFlagsUnder = contract("rollouts.onlyFlagsUnder", (prefix: string) =>
  calls(setFlag).every((key) => key.startsWith(prefix)),
);
export const keepsPermanentFlags = contract("rollouts.keepsPermanentFlags", () =>
  calls(deleteFlag).after(flags, ([key], { result }) => result.some((flag) => flag.key === key && !flag.permanent)),
);
export const alertsRestored = contract("rollouts.alertsRestored", () => muted.onExit((isMuted) => !isMuted));
