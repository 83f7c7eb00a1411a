import v8 from "node:v8";
import vm from "node:vm";
import { expect, test } from "vitest";
import { collectorFromNow } from "../../transformer/engine/garbage.js";

const usedMb = (): number => v8.getHeapStatistics().used_heap_size / 2 ** 20;

/** How many megabytes the collector frees, of about so many that were made and dropped. */
function freedOf(megabytes: number): number {
  const collect = collectorFromNow();
  const held = Array.from({ length: megabytes / 8 }, () => new Array<number>(2 ** 20).fill(0));
  held.length = 0;
  const before = usedMb();
  collect();
  return before - usedMb();
}

test("a large index is freed at once, a small one is left to V8, and no later context can collect", () => {
  expect(freedOf(400)).toBeGreaterThan(300);
  expect(freedOf(80)).toBeLessThan(40);
  expect(vm.runInNewContext("typeof gc")).toBe("undefined");
});
