// Environment variables. Both effects are synchronous.
import { calls, contract, effect } from "../index.js";
import { isAnyOf, startsWithAnyOf } from "./internal/variables.js";

/** By exact spelling: indexing `process.env` ignores case on Windows, and stops at a NUL. */
function isSet(name: string): boolean {
  return Object.keys(process.env).includes(name);
}

/** A variable's value. One that is not set is `unknown-identifier`. */
export const read = effect("env.read", (name: string): string => process.env[name]!, {
  identifiers: { variable: { of: (name) => name, exists: isSet } },
});

/** A variable's value, or `undefined` if it is not set. */
export const readOptional = effect(
  "env.readOptional",
  (name: string): string | undefined => (isSet(name) ? process.env[name] : undefined),
  { identifiers: { variable: { of: (name) => name, quiet: "An optional variable may be unset." } } },
);

const reads = calls(read).concat(calls(readOptional));

export const only = contract("env.only", (names: readonly string[]) => reads.every((name) => names.includes(name)), {
  says: (names) => `Reads no variable but ${names.join(", ")}`,
});

/** In any letter case. */
export const never = contract("env.never", (names: readonly string[]) => reads.every((name) => !isAnyOf(name, names)), {
  says: (names) => `Never reads ${names.join(", ")}`,
});

export const onlyPrefixes = contract(
  "env.onlyPrefixes",
  (prefixes: readonly string[]) => reads.every((name) => prefixes.some((prefix) => name.startsWith(prefix))),
  { says: (prefixes) => `Reads only variables that start with ${prefixes.join(", ")}` },
);

/** In any letter case. */
export const neverPrefixes = contract(
  "env.neverPrefixes",
  (prefixes: readonly string[]) => reads.every((name) => !startsWithAnyOf(name, prefixes)),
  { says: (prefixes) => `Reads no variable that starts with ${prefixes.join(", ")}` },
);
