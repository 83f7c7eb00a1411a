import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const SHORT_LIVED = JSON.stringify(`${import.meta.dirname}/test/short-lived.cjs`);
const SLOW =
  /\/test\/(?:jobs|package|sabotage|fuzz|flows|conformance|invariants|models\/(?:cases|options)|examples|build\/(?:ways|cache))/;

/** Starts the longest files first, so that no core is left idle at the end. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    return sorted.toSorted((a, b) => Number(SLOW.test(b.moduleId)) - Number(SLOW.test(a.moduleId)));
  }
}

export default defineConfig({
  // The library models run as JavaScript only here, to be compared with their packages.
  resolve: { alias: { "ts-surety/model": `${import.meta.dirname}/test/models/intrinsics.ts` } },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/**/fixtures/**"],
    // The compilers that tests start spend less time collecting garbage and optimising.
    env: { NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --max-semi-space-size=64 --require ${SHORT_LIVED}` },
    maxWorkers: "100%",
    sequence: { sequencer: SlowFirst },
    // Many tests drive a compiler and a solver. These limits only catch a hang.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
