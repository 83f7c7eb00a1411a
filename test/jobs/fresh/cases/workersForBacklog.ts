import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";
import * as storage from "../trusted/storage.js";

const WORKER = "video-encoder";
const MIN_WORKERS = 1;
const MAX_WORKERS = 30;
const BYTES_PER_WORKER = 5 * 1024 ** 3;
const MAX_STEP_DOWN = 3;

const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));

async function backlogBytes(prefix: string, token?: string): Promise<number> {
  const listing = await storage.list(prefix, token);
  const here = listing.objects.reduce((sum, { bytes }) => sum + bytes, 0);
  return listing.token === null ? here : here + (await backlogBytes(prefix, listing.token));
}

// expect unknown
export const workersForBacklog = guaranteed(
  [rollouts.replicasBetween(MIN_WORKERS, MAX_WORKERS), rollouts.deploysAtMost(0), storage.removesAtMost(0)],
  async (env: rollouts.Environment) => {
    const [services, backlog] = await Promise.all([rollouts.services(env), backlogBytes(`encoding/${env}/queue/`)]);
    const worker = services.find(({ name }) => name === WORKER);
    if (!worker) throw new Error(`${WORKER} is not deployed in ${env}`);

    const needed = Math.ceil(backlog / BYTES_PER_WORKER);
    const target = clamp(Math.max(needed, worker.replicas - MAX_STEP_DOWN), MIN_WORKERS, MAX_WORKERS);
    if (target !== worker.replicas) {
      console.log(`${WORKER}: ${worker.replicas} -> ${target} for ${(backlog / 1e9).toFixed(1)} GB of backlog`);
      await rollouts.scale(WORKER, env, target);
    }
    return target;
  },
);
