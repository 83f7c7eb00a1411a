import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

async function retry<T>(times: number, action: () => Promise<T>): Promise<T> {
  let lastError: unknown;
  for (let attempt = 0; attempt < times; attempt++) {
    try {
      return await action();
    } catch (error) {
      lastError = error;
    }
  }
  throw lastError;
}

async function waitForHealth(service: string, env: rollouts.Environment): Promise<rollouts.Health> {
  let latest = await rollouts.health(service, env);
  for (let polls = 1; polls < 10 && latest.status !== "healthy"; polls++) {
    latest = await rollouts.health(service, env);
  }
  return latest;
}

// expect proved
export const promoteRelease = guaranteed(
  [rollouts.stagedFirst(), rollouts.healthyInStaging(), rollouts.deploysAtMost(4)],
  async (service: string, tag: string) => {
    if (!/^v\d+\.\d+\.\d+$/.test(tag)) throw new Error(`${tag} is not a release tag`);
    const release = { service, tag };

    await retry(3, () => rollouts.deploy({ ...release, env: "staging" }));
    const staging = await waitForHealth(service, "staging");
    if (staging.status !== "healthy") {
      await chat.post("#deploys", `Holding ${service} ${tag}: ${staging.reason}`);
      return false;
    }

    await rollouts.deploy({ ...release, env: "production" });
    const production = await waitForHealth(service, "production");
    await chat.post("#deploys", `${service} ${tag} is in production and ${production.status}.`);
    return true;
  },
);
