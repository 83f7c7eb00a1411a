// What the opaque public types stand for. Copies of the runtime in one process exchange these, so a change here
// needs a new PROTOCOL in registry.ts.
import type { DataType, TupleType } from "./data-type.js";
import type { SuretyError } from "./error.js";
import type { Receipt, Result } from "./receipt.js";
import type { EffectSpec, Identifier, Key } from "./types.js";

export type Args = unknown[];
export type Callback = (...args: Args) => unknown;

/** Visits the items that are taken from one call. It must be shown each call once, as that starts. */
export type Feed = (call: Pick<Call, "effect" | "args">, visit: (item: Args) => void) => void;

/** What a `Calls` stands for. */
export interface Selection {
  effects: EffectRecord[];
  /** Its items hold a total of one run's calls. */
  isRunning?: boolean;
  /** Its items are just the arguments of each call that it watches. */
  isPlain?: boolean;
  open(): Feed;
}

export interface EffectRecord {
  name: string;
  /** Makes it stand for the methods of a client that these match, in claims and policies. */
  paths?: string[];
  /** For a method of an adopted client, the name of the client. */
  owner?: string;
  /** Whether a refusal is a rejection. A stub does not change it. */
  isAsync: boolean;
  body: Callback;
  spec: EffectSpec<Args, unknown>;
  identifiers: [word: string, identifier: Identifier<Args>][];
  required: ContractRecord[];
  /** The registry's revision when `required` last grew. */
  revision: number;
}

export interface ContractRecord {
  name: string;
  /** A copy, which nothing else can change. */
  args: Args;
  /** As a reader would write it, with the layer's words if it has any. */
  describe(): string;
  rules: Rule[];
}

/** A contract, or a function that makes contracts from a run's arguments. */
export type Guarantee = ContractRecord | Callback;

export interface Write {
  state: { name: string };
  key: string;
  value: Key;
}

/** One call of an effect. Monitors own `args` and `result`: neither the caller nor the body can reach them. */
export interface Call {
  effect: EffectRecord;
  passage: Passage;
  args: Args;
  outcome: "pending" | "returned" | "threw";
  result: unknown;
}

/** A claim is a list of rules. */
export interface Rule {
  watches(effect: EffectRecord): boolean;
  /** The effect whose results its monitor keeps. */
  keeps?: EffectRecord;
  /** It bounds one run's calls, where a reader might take it to bound all. */
  isPerRun?: boolean;
  /** Present if the ledger could hold it across runs. */
  bound?: Bound;
  /** Present if the ledger holds it, and no monitor does. */
  quota?: Quota;
  open(): Monitor;
}

/** A limit on a total for each key. `distinct` is a limit of one on a count. */
export interface Bound {
  kind: "count" | "sum" | "grouped count" | "grouped sum" | "distinct";
  of: Selection;
  select: Callback;
  keyOf: Callback | undefined;
  limit: number;
}

export interface Quota extends Bound {
  account: string;
  /** Which of the account's totals it bounds. */
  claim: string;
  /** The window, which is `Infinity` for ever. */
  seconds: number;
}

/** What one call adds under one quota. */
export interface Charge {
  quota: Quota;
  items: { key: unknown; amount: number }[];
}

export interface Ledger {
  readonly isOpen: boolean;
  /** Resolves once all of the charges are on the disk. Otherwise it rejects, with words that a refusal can quote. */
  reserve(effect: string, charges: Charge[]): Promise<void>;
  close(): Promise<void>;
}

/** Follows one rule through one run. A hook that throws, for whatever reason, says that the rule is broken. */
export interface Monitor {
  start?(call: Call): void;
  /** Must not throw. */
  settle?(call: Call): void;
  end?(entryThrew: boolean): void;
}

/** What every run of one entry needs, worked out once from its receipt. */
export interface Plan {
  name: string;
  /** None for a test's run, which may call any effect. */
  receipt?: Receipt;
  rules: { rule: Rule; contract: ContractRecord }[];
  /** Filled at the first call of each effect. */
  routes: Map<EffectRecord, Route>;
  revision: number;
}

/** How the calls of one effect pass through a plan. */
export interface Route {
  params: TupleType | undefined;
  result?: Result;
  /** The caller expects a promise, so the call can wait before its body starts. */
  canWait: boolean;
  /** Indices into the plan's rules. */
  watchers: number[];
  quotas: Quota[];
  keepsResult: boolean;
}

export interface Run {
  plan: Plan;
  parent: Run | undefined;
  /** One for each of the plan's rules. */
  monitors: Monitor[];
  closed: boolean;
  failure: SuretyError | undefined;
  /** Of the effect that was called last, and of the others. */
  lastPassage: Passage | undefined;
  passages: Map<EffectRecord, Passage> | undefined;
}

/** What the calls of one effect must pass in one run, and in all that enclose it. */
export interface Passage {
  run: Run;
  effect: EffectRecord;
  /** That of the innermost run. */
  route: Route;
  /** The monitors that have each hook. */
  starts: Watcher[];
  settles: Watcher[];
  quotas: Quota[];
  /** The types that the proofs took the result to have. */
  results: DataType[];
  keepsResult: boolean;
}

export interface Watcher {
  run: Run;
  monitor: Monitor;
  contract: ContractRecord;
}
