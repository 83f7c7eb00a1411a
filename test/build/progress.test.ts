import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { progressOn } from "../../transformer/engine/progress.js";

const ERASE = "\r\x1b[K";

beforeEach(() => vi.stubEnv("TERM", "xterm"));
afterEach(() => vi.unstubAllEnvs());

/** What is written when each `[time, done, name]` is shown, and the line is then cleared. */
function written(terminal, steps) {
  const writes = [];
  let time = 0;
  const progress = progressOn({ ...terminal, write: (text) => writes.push(text) }, () => 5000 + time);
  for (const [at, done, name] of steps) {
    time = at;
    progress.show(done, 3, name);
  }
  progress.clear();
  return writes;
}

test("it starts after two seconds, redraws only what changed, and erases itself", () => {
  const steps = [
    [2000, 0, "a"],
    [2001, 1, "b"],
    [2900, 1, "b"],
    [3000, 1, "b"],
    [3100, 2, "c"],
  ];
  expect(written({ isTTY: true }, steps)).toEqual([
    `${ERASE}Proving 2 of 3, 2 s: b`,
    `${ERASE}Proving 2 of 3, 3 s: b`,
    `${ERASE}Proving 3 of 3, 3 s: c`,
    ERASE,
  ]);
});

test("a quick build, a pipe and a dumb terminal get nothing", () => {
  expect(written({ isTTY: true }, [[1999, 0, "a"]])).toEqual([]);
  expect(written({}, [[9000, 0, "a"]])).toEqual([]);
  vi.stubEnv("TERM", "dumb");
  expect(written({ isTTY: true }, [[9000, 0, "a"]])).toEqual([]);
});

test("a name can neither wrap the line nor control the terminal", () => {
  const [line] = written({ isTTY: true, columns: 40 }, [[9000, 0, `\x1b[2J\n${"x".repeat(99)}`]]);
  expect(line.slice(ERASE.length)).toMatch(/^Proving 1 of 3, 9 s: [ -~]{18}$/);
});
