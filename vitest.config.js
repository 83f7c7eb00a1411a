import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const SLOW = /\/test\/(?:jobs|package|fuzz|conformance)/;

/** Starts the longest files first, so that no core is left idle at the end. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    return sorted.toSorted((a, b) => Number(SLOW.test(b.moduleId)) - Number(SLOW.test(a.moduleId)));
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/**/fixtures/**"],
    maxWorkers: "100%",
    sequence: { sequencer: SlowFirst },
    // Many tests drive a compiler and a solver. These limits only catch a hang.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
