// `ts-surety/model` as running code. Each choice is asked of `oracle`, which the harness steers.
import semver from "semver";

export class WrongChoice extends Error {}

export const oracle = {
  choose: (_count: number): number => 0,
  /** What the real package gave. A value that a model leaves open may be any of these. */
  seen: [] as unknown[],
  version: "0.0.0",
  /** Set before a model that asks is imported. */
  module: "",
  /** `wrong` if the run is to be dropped, `open` if it reached what the model does not cover. */
  fate: undefined as "wrong" | "open" | undefined,
  /** The exports that each model lists as pure, by its first module. */
  listed: new Map<string, { modules: Record<string, string>; pure: string[] }>(),
};

/** Stands for whatever the real package threw. */
export const ANY_ERROR = new Error("any error");

function oneOf<T>(fallback: T, accepts: (value: unknown) => boolean): T {
  const values = [...new Set([...oracle.seen.filter(accepts), fallback])];
  return values[oracle.choose(values.length)] as T;
}

function stop(fate: "wrong" | "open"): never {
  oracle.fate ??= fate;
  throw new WrongChoice();
}

export function standsFor(modules: Record<string, string>, { pure = [] }: { pure?: string[] } = {}) {
  oracle.listed.set(Object.keys(modules)[0]!, { modules, pure });
}

export const installed = (range: string) => semver.satisfies(oracle.version, range);
export const isModelOf = (module: string) => module === oracle.module;
export const either = () => oracle.choose(2) === 1;
export const anyBoolean = either;
export const anyNumber = () => oneOf(0, (value) => typeof value === "number");
export const anyString = () => oneOf("", (value) => typeof value === "string");
export const anyData = () => oneOf<unknown>(undefined, () => true);
export const wrongChoice = () => stop("wrong");
export const unmodelled = () => stop("open");
export const mayRun = () => {};
export const primitive = (value: unknown) => value;
export const keep = () => stop("open");
export const forget = () => stop("open");
export const handOver = () => stop("open");
export const waitForever = () => new Promise(() => {});

export function mayThrow() {
  if (either()) throw ANY_ERROR;
}

export function pure() {
  mayThrow();
  return anyData();
}

export function withMembers(fn: object, members: object) {
  const { prototype, name, length, ...descriptors } = Object.getOwnPropertyDescriptors(
    members,
  ) as PropertyDescriptorMap;
  return Object.defineProperties(fn, descriptors);
}

export const ifCode = (_value: unknown, then: () => unknown) => void (either() && then());
export const ifGiven = (value: unknown, then: () => unknown) => void (value === undefined || then());
