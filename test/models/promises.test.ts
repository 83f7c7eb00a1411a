import fc from "fast-check";
import * as pLimit from "p-limit";
import * as pMap from "p-map";
import * as pRetry from "p-retry";
import { test } from "vitest";
import * as limitModel from "../../models/p-limit.js";
import * as mapModel from "../../models/p-map.js";
import * as retryModel from "../../models/p-retry.js";
import { expectModelToCover } from "./differential.js";

const outcomes = fc.array(fc.constantFrom("value", "error", "skip"), { maxLength: 4 });
const concurrency = fc.constantFrom(0, 1, 2, 2.5, Infinity);

test("p-limit calls each task once, later, with its arguments", () =>
  expectModelToCover(
    { name: "p-limit", real: pLimit, model: limitModel },
    fc.record({ outcomes, concurrency, way: fc.constantFrom("call", "map", "wrap") }),
    async (library, { outcomes, concurrency, way }, note) => {
      const task = (outcome, index) => {
        note([outcome, index]);
        if (outcome === "error") throw new RangeError();
        return index;
      };
      const limit = library.default(concurrency);
      const limited = way === "wrap" ? library.limitFunction(task, { concurrency }) : limit.bind(null, task);
      const all = way === "map" ? [limit.map(outcomes, task)] : outcomes.map((each, index) => limited(each, index));
      note("queued");
      const settled = await Promise.allSettled(all);
      await new Promise(setImmediate);
      return settled;
    },
  ));

test("p-map maps each element at most once, and keeps their order", () =>
  expectModelToCover(
    { name: "p-map", real: pMap, model: mapModel },
    fc.record({ outcomes, concurrency, stopOnError: fc.boolean() }),
    async (library, { outcomes, ...options }, note) => {
      const mapper = async (outcome, index) => {
        note(index);
        if (outcome === "error") throw new RangeError();
        return outcome === "skip" ? library.pMapSkip : index;
      };
      return library.default(outcomes, mapper, options).finally(() => new Promise(setImmediate));
    },
  ));

test("p-retry makes no more attempts than it is allowed, and calls its hooks between them", () => {
  const answers = fc.option(fc.array(fc.boolean(), { maxLength: 2 }), { nil: undefined });
  return expectModelToCover(
    { name: "p-retry", real: pRetry, model: retryModel },
    fc.record({
      failures: fc.array(fc.constantFrom("error", "error", "type", "abort", "text"), { maxLength: 4 }),
      retries: fc.constantFrom(undefined, -1, 0, 1, 1.5, 2, Infinity),
      hooks: fc.record({ onFailedAttempt: answers, shouldRetry: answers, shouldConsumeRetry: answers }),
    }),
    (library, { failures, retries, hooks }, note) => {
      const errors = { error: new RangeError(), type: new TypeError(), abort: new library.AbortError("no"), text: "" };
      const options = { retries, minTimeout: 0 };
      for (const [name, replies] of Object.entries(hooks).filter(([, replies]) => replies))
        options[name] = ({ error, attemptNumber, retriesLeft }) => {
          note([name, error.name, attemptNumber, retriesLeft]);
          return replies!.shift() ?? true;
        };
      return library.default((count) => {
        note(count);
        if (count <= failures.length) throw errors[failures[count - 1]!];
        return count;
      }, options);
    },
  );
});
