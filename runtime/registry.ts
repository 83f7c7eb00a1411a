// The runtime's only mutable state. Every copy of the runtime in a process (ESM beside CommonJS, or two installs)
// shares it, or else an effect of one copy would escape the runs of the other.
import { AsyncLocalStorage } from "node:async_hooks";
import { EVALUATING } from "./mark-format.js";
import type { Callback, ContractRecord, EffectRecord, Guarantee, Ledger, Rule, Run, Selection } from "./model.js";

const PROTOCOL = 3;

interface Sealed {
  effect: EffectRecord;
  contract: ContractRecord;
  claim: Rule[];
  calls: Selection;
}

interface Registry {
  protocol: number;
  currentRun: AsyncLocalStorage<Run | undefined>;
  /** The names that are taken, each with the module that took it, if that was marked. */
  names: Map<string, string | undefined>;
  /** The marked modules that have started and not ended. */
  evaluating: Set<string>;
  /** Where the copies of the runtime were loaded from. */
  copies: Set<string>;
  effects: Map<string, EffectRecord>;
  /** Each effect and contract as its layer got it, under `effect NAME` or `contract NAME`, for a host to call. */
  declared: Map<string, Callback>;
  sealed: WeakMap<object, [keyof Sealed, unknown]>;
  /** What stands in for each adopted client, and for each object and method in one. */
  clients: WeakMap<object, { name: string; real: object; another(real: object): object }>;
  /** What `@guarantee` made without a receipt, for the `@guarantee` above it to take over. */
  stacked: WeakMap<Callback, { body: Callback; guarantees: Guarantee[] }>;
  /** Counts the policies declared, so that a plan can tell that it is out of date. */
  revision: number;
  /** Set by `ts-surety/ledger`. */
  ledger?: Ledger;
  /** Set by `ts-surety/host`. An effect's body finds in it the signal that aborts when its program is over. */
  programOver?: AsyncLocalStorage<AbortSignal>;
}

export const registry = ((globalThis as Record<symbol, Registry>)[Symbol.for("ts-surety.registry")] ??= {
  protocol: PROTOCOL,
  currentRun: new AsyncLocalStorage(),
  names: new Map(),
  evaluating: new Set(),
  copies: new Set(),
  effects: new Map(),
  declared: new Map(),
  sealed: new WeakMap(),
  clients: new WeakMap(),
  stacked: new WeakMap(),
  revision: 0,
});

if (registry.protocol !== PROTOCOL) {
  throw new Error("Two incompatible versions of ts-surety are loaded. Keep one.");
}

type Kind = "effect" | "contract" | "state";

const keyOf = (kind: Kind, name: string): string => `${kind} ${JSON.stringify(name)}`;
const OUR_OWN = ["unconstrained", "onlyEffects"].map((name) => keyOf("contract", name));

export function reserveName(kind: Kind, name: string): void {
  const key = keyOf(kind, name);
  if (registry.names.has(key) || OUR_OWN.includes(key)) {
    throw new Error(`The ${key} is declared twice. Rename one, or load its layer only once.`);
  }
  registry.names.set(key, [...registry.evaluating].at(-1));
}

export function releaseName(kind: Kind, name: string): void {
  registry.names.delete(keyOf(kind, name));
}

// A layer that is evaluated again takes its names again. Code may still hold what it declared before, and that stays
// guarded, since receipts and monitors go by names.

/** A host that reloads modules has this called as each layer starts and ends. */
function evaluating(module: string, starts: boolean): void {
  registry.evaluating.delete(module);
  if (!starts) return;
  registry.evaluating.add(module);
  for (const [key, owner] of registry.names) if (owner === module) registry.names.delete(key);
}

if (!(EVALUATING in globalThis)) Object.defineProperty(globalThis, EVALUATING, { value: evaluating });

// This very file is evaluated again only when every module is, as after `jest.resetModules()`.
const [here] = /^ +at .*:\d+:\d+\)?$/m.exec(String(new Error().stack)) ?? [];
if (here && registry.copies.has(here)) registry.names.clear();
if (here) registry.copies.add(here);

/** Makes `handle` the public face of `value`. */
export function seal<T, K extends keyof Sealed = keyof Sealed>(kind: K, value: Sealed[K], handle: object = {}): T {
  registry.sealed.set(handle, [kind, value]);
  return Object.freeze(handle) as T;
}

export function peek<K extends keyof Sealed>(kind: K, handle: unknown): Sealed[K] | undefined {
  const found = registry.sealed.get(handle as object);
  return found?.[0] === kind ? (found[1] as Sealed[K]) : undefined;
}

export function unseal<K extends keyof Sealed>(kind: K, handle: unknown): Sealed[K] {
  const value = peek(kind, handle);
  if (value) return value;
  const hint = kind === "contract" && typeof handle === "function" ? " Call it with its arguments." : "";
  throw new TypeError(`This ${typeof handle} is no ts-surety ${kind}.${hint}`);
}
