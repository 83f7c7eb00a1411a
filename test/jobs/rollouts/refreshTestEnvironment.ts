import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

type TestEnvironment = Exclude<rollouts.Environment, "production">;

async function refresh({ name, image, tier }: rollouts.Service, env: TestEnvironment): Promise<void> {
  await rollouts.muteAlerts(name);
  try {
    await rollouts.deploy({ service: name, tag: image.tag, env });
    await rollouts.scale(name, env, tier === "critical" ? 2 : 1);
  } finally {
    await rollouts.unmuteAlerts(name);
  }
}

// expect proved
export const refreshTestEnvironment = guaranteed(
  [rollouts.neverTouches("production"), rollouts.replicasBetween(1, 2), rollouts.alertsRestored()],
  async (env: TestEnvironment) => {
    const live = await rollouts.services("production");
    const current = new Map((await rollouts.services(env)).map((service) => [service.name, service.image.tag]));
    const behind = live.filter((service) => current.get(service.name) !== service.image.tag);

    const failures: string[] = [];
    for (const service of behind) {
      try {
        await refresh(service, env);
      } catch (error) {
        failures.push(`${service.name}: ${error}`);
      }
    }

    if (failures.length > 0) throw new Error(`Refresh of ${env} is incomplete:\n${failures.join("\n")}`);
    return behind.length;
  },
);
