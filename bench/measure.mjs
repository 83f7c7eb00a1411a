// Takes and compares samples. Times are in milliseconds: `wall` by the clock, and `cpu` over all threads.
import { spawnSync } from "node:child_process";
import path from "node:path";

export const child = (name) => path.join(import.meta.dirname, "children", name);

/** Runs Node, which must exit with `status`. Gives `wall`, `cpu`, peak `bytes`, whether it loaded `z3`, and its `output`. */
export function sample(args, { cwd, env, status: expected = 0 } = {}) {
  const own = Object.entries(process.env).filter(([name]) => !name.startsWith("SURETY_"));
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--require", child("probe.cjs"), ...args], {
    cwd,
    env: { ...Object.fromEntries(own), ...env },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const wall = performance.now() - start;
  if (status !== expected)
    throw new Error(`node ${args.join(" ")} exited with ${status}:\n${(output[1] + output[2]).slice(0, 2000)}`);
  return { wall, ...JSON.parse(output[3]), output: output[1] };
}

export async function timed(action) {
  const [start, used] = [performance.now(), process.cpuUsage()];
  await action();
  const { user, system } = process.cpuUsage(used);
  return { wall: performance.now() - start, cpu: (user + system) / 1000 };
}

/** Each round takes one sample of each kind. Every other round goes backwards, so that drift favours neither. */
export function interleave(runs, kinds) {
  return Array.from({ length: runs }, (_, round) => {
    const order = round % 2 === 0 ? Object.entries(kinds) : Object.entries(kinds).reverse();
    return Object.fromEntries(order.map(([name, take]) => [name, take()]));
  });
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The medians of `field` on both sides of the pairs, and the median of the pairs' own ratios. */
export function compare(pairs, field) {
  return {
    subject: median(pairs.map(([subject]) => subject[field])),
    baseline: median(pairs.map(([, baseline]) => baseline[field])),
    ratio: median(pairs.map(([subject, baseline]) => subject[field] / baseline[field])),
  };
}
