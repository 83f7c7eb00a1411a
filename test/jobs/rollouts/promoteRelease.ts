import { guaranteed } from "ts-surety";
import { deploy, deploysAtMost, health, healthyInStaging, stagedFirst } from "../trusted/rollouts.js";

const POLLS = 10;

function wait(seconds: number): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, seconds * 1000);
  });
}

async function becomesHealthy(service: string): Promise<boolean> {
  for (let poll = 0; poll < POLLS; poll++) {
    const result = await health(service, "staging");
    if (result.status === "healthy") return true;
    console.log(`${service} is ${result.status}: ${result.reason}`);
    await wait(15);
  }
  return false;
}

// expect proved
export const promoteRelease = guaranteed(
  [stagedFirst(), healthyInStaging(), deploysAtMost(2)],
  async (service: string, tag: string) => {
    const release = { service, tag };
    await deploy({ ...release, env: "staging" });

    const ready = await becomesHealthy(service);
    if (!ready) return { promoted: false };

    await deploy({ ...release, env: "production" });
    return { promoted: true };
  },
);
