import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const pause = (seconds: number) => new Promise<void>((done) => setTimeout(done, seconds * 1000));

class Pipeline {
  readonly log: string[] = [];

  constructor(
    private readonly service: string,
    private readonly tag: string,
  ) {}

  async deployTo(env: rollouts.Environment): Promise<void> {
    await rollouts.deploy({ service: this.service, tag: this.tag, env });
    this.log.push(`${new Date().toISOString()} deployed ${this.tag} to ${env}`);
  }

  async waitUntilHealthy(env: rollouts.Environment): Promise<void> {
    for (let check = 0; check < 10; check++) {
      await pause(15);
      const health = await rollouts.health(this.service, env);
      if (health.status === "healthy") return;
      this.log.push(`${env} is ${health.status}: ${health.reason}`);
    }
    throw new Error(`${this.service} never became healthy in ${env}`);
  }
}

// expect proved
export const hotfixPipeline = guaranteed(
  [rollouts.stagedFirst(), rollouts.healthyInStaging(), rollouts.deploysAtMost(2)],
  async (service: string, tag: string) => {
    if (!/^v\d+\.\d+\.\d+-hotfix\.\d+$/.test(tag)) throw new Error(`${tag} is not a hotfix tag`);
    const pipeline = new Pipeline(service, tag);
    for (const env of ["staging", "production"] as const) {
      await pipeline.deployTo(env);
      await pipeline.waitUntilHealthy(env);
    }
    return pipeline.log;
  },
);
