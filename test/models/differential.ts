// Holds a model to its package: whatever a use of the real package does, some run of the model must do too.
import fs from "node:fs";
import { inspect, isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect } from "vitest";
import { ANY_ERROR, oracle } from "./intrinsics.js";

/* eslint-disable @typescript-eslint/no-explicit-any */
/** Uses a library, and gives what it saw as data. `note` records what happens on the way, such as a call back. */
export type Use<T> = (library: any, input: T, note: (event: unknown) => void) => unknown;

export interface Pair {
  /** The package, whose installed version the model is told. */
  name: string;
  real: unknown;
  model: unknown;
  /** How many inputs to try, unless MODEL_RUNS says. */
  runs?: number;
}

interface Outcome {
  notes: unknown[];
  value?: unknown;
  threw?: unknown;
}

const RUNS = Number(process.env.MODEL_RUNS ?? 300);
const MAX_PATHS = 20_000;

async function outcomeOf<T>(library: unknown, use: Use<T>, input: T): Promise<Outcome> {
  const notes: unknown[] = [];
  try {
    const value = await use(library, copy(input), (event) => notes.push(event));
    return { notes: [...notes], value };
  } catch (error) {
    return {
      notes: [...notes],
      threw: error === ANY_ERROR ? ANY_ERROR : error instanceof Error ? error.name : [error],
    };
  }
}

/** Each run gets its own arrays and plain objects, which it may change. */
function copy<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copy) as T;
  if (!value || ![Object.prototype, null].includes(Object.getPrototypeOf(value))) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copy(inner)])) as T;
}

function partsOf(value: unknown, parts = new Set<unknown>()): Set<unknown> {
  if (parts.has(value)) return parts;
  parts.add(value);
  if (typeof value === "object" && value) for (const inner of Object.entries(value).flat()) partsOf(inner, parts);
  return parts;
}

const covers = (model: Outcome, real: Outcome) =>
  isDeepStrictEqual(model.threw === ANY_ERROR && "threw" in real ? { ...model, threw: real.threw } : model, real);

/** A model waits for no timer, so one that has not ended after a few turns of the event loop never will. */
async function stalled(): Promise<Outcome> {
  for (let turn = 0; turn < 4; turn++) await new Promise(setImmediate);
  return { notes: ["never settles"] };
}

/** Tries the model's choices, fewest departures from the first option first. */
async function explain<T>(model: unknown, use: Use<T>, input: T, real: Outcome): Promise<"same" | "open" | Outcome> {
  oracle.seen = [...partsOf([real.value, ...real.notes])].slice(1);
  const pending: number[][] = [[]];
  let first: Outcome | undefined;
  for (const prefix of pending) {
    const made: number[] = [];
    const counts: number[] = [];
    oracle.fate = undefined;
    oracle.choose = (count) => (counts.push(count), made.push(prefix[made.length] ?? 0), made.at(-1)!);
    const outcome = await Promise.race([outcomeOf(model, use, input), stalled()]);
    if (oracle.fate === "open") return "open";
    if (oracle.fate === undefined && covers(outcome, real)) return "same";
    first ??= outcome;
    for (let at = prefix.length; at < made.length && pending.length < MAX_PATHS; at++)
      for (let option = 1; option < counts[at]!; option++) pending.push([...made.slice(0, at), option]);
  }
  return first!;
}

/** Set MODEL_RUNS for a longer search. The seed is fixed unless it is set. */
export async function expectModelToCover<T>(pair: Pair, inputs: fc.Arbitrary<T>, use: Use<T>) {
  const { name, real, model } = pair;
  const runs = process.env.MODEL_RUNS ? RUNS : (pair.runs ?? RUNS);
  oracle.version = JSON.parse(fs.readFileSync(`node_modules/${name}/package.json`, "utf8")).version;
  let compared = 0;
  const property = fc.asyncProperty(inputs, async (input) => {
    const actual = await outcomeOf(real, use, input);
    const found = await explain(model, use, input, actual);
    if (found === "same") compared++;
    else if (found !== "open") {
      const show = (outcome: Outcome) => inspect(outcome, { depth: 8 });
      throw new Error(`No run of the model gives ${show(actual)}. Its first gives ${show(found)}.`);
    }
  });
  await fc.assert(property, {
    includeErrorInReport: true,
    numRuns: runs,
    seed: process.env.MODEL_RUNS ? undefined : 1,
  });
  expect(compared).toBeGreaterThan(runs / 2);
}

/** The exports that a model lists as pure are functions which leave their arguments alone, and return no part of one. */
export function expectListedToBePure(module: string, real: any, argumentLists: fc.Arbitrary<unknown[]>) {
  const { pure } = oracle.listed.get(module)!;
  expect(pure.filter((name) => typeof real[name] !== "function")).toEqual([]);
  for (const name of pure) {
    const property = fc.property(argumentLists, (args) => {
      const before = inspect(args, { depth: null });
      let result: unknown;
      try {
        result = real[name](...args);
      } catch {
        // It may throw.
      }
      const given = partsOf(args);
      const shared = [...partsOf(result)].filter((part) => typeof part === "object" && part && given.has(part));
      expect({ name, args: inspect(args, { depth: null }), shared }).toEqual({ name, args: before, shared: [] });
    });
    fc.assert(property, { numRuns: Math.ceil(RUNS / 5), seed: 1 });
  }
}

/** A copy in which no zero has a sign, since the prover leaves that open. */
export function unsigned<T>(value: T): T {
  if (Array.isArray(value)) return Array.from(value, unsigned) as T;
  if (!value || ![Object.prototype, null].includes(Object.getPrototypeOf(value))) return value === 0 ? (0 as T) : value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, unsigned(inner)])) as T;
}
