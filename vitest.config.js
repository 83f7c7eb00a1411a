import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/**/fixtures/**"],
    maxWorkers: "100%",
    // Many tests drive a compiler and a solver. These limits only catch a hang.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
