// The data of `ts-surety/host`. All that a host returns is JSON.
import type { Datum } from "../runtime/datum.js";
import type { Counterexample, ReachedEffect, Verdict, Warning } from "../transformer/kernel/proof.js";

export type { Counterexample, Datum, Verdict };

export interface HostOptions {
  /** A tsconfig or its folder, whose `trusted` option names the layers. Default: the nearest, unless `trusted` is given. */
  project?: string;
  /** Layers: folders, files, packages, or bundled ones such as `ts-surety/layers/fs`. */
  trusted?: string[];
  /** A module that configures the layers. It runs once, on the host, before the first approved program. */
  setup?: string;
  /** This process has imported the layers itself, and answers for their being the ones that are proved. */
  preloaded?: boolean;
  /** Contracts that every program must keep, as source text: `home.tempBetween(60, 72)`. */
  guarantees?: string[];
  /** Rules that decide without a person. */
  policy?: Policy;
  /** Asked when no rule decides. Without it, such a program is refused. */
  approve?: Approver;
  /** A folder in which each call is logged before it acts, unless the approver has a `log` of its own. */
  runLog?: string;
  limits?: Partial<Limits>;
}

export interface Limits {
  /** For one proof. */
  proofMs: number;
  /** For an answer to a request for approval. */
  approvalMs: number;
  /** For one run, with the time that its effects take. */
  runMs: number;
  /** For one run: its sandbox, and the results, arguments and output that the host holds for it. */
  memoryBytes: number;
  /** For all that leaves the sandbox: console output, the arguments of effects and the result. */
  outputBytes: number;
  /** How many programs run at once. The others wait, and their time does not run. */
  sandboxes: number;
}

export interface Policy {
  /** Only version 2 has `free`. */
  version: 1 | 2;
  rules: Rule[];
}

export interface Rule {
  name: string;
  decision: "approve" | "reject";
  /** The rule applies to a program that is proved to keep all of these. */
  guarantees?: string[];
  /** Effects that an approved program may call in any way. */
  allow?: string[];
  /** By effect, what else the guarantees may leave free. An argument stands for all its parts, and `*` for all. */
  free?: Record<string, Partial<Free>>;
  note?: string;
}

/** What guarantees do not bound of an effect. */
export interface Free {
  /** Such as `tempF`, `options.force` or `paths.length`. */
  arguments: string[];
  /** The number of calls. */
  calls: boolean;
}

/** A module, a bare body, or one function. Only a file may import files of its own. */
export type Program = ({ source: string } | { file: string }) & {
  /** The export of a module to run. Default: `main`. */
  entry?: string;
  /** Contracts to prove besides those of the program and of the host. */
  guarantees?: string[];
};

export interface Problem {
  message: string;
  /** Further lines, such as the counterexample in words. */
  details: string[];
  file: string;
  line: number;
  column: number;
  counterexample?: Counterexample;
}

export interface ProofResult {
  verdict: Verdict;
  problems: Problem[];
  /** Present if, and only if, the program is proved. */
  review?: Review;
}

/** All that an approver is shown, and so all that an approval is bound to. */
export interface Review {
  version: 1;
  entry: string;
  guarantees: { text: string; says: string; derived: string; intentOnly: string[] }[];
  /** `free` is missing only from reviews that were logged without it. */
  effects: (Pick<ReachedEffect, "name" | "coverage" | "benign" | "sites"> & { free?: Free })[];
  warnings: Pick<Warning, "kind" | "message">[];
  assumptions: string[];
  /** The program's own files, the main one first. */
  files: { name: string; text: string }[];
  /** SHA-256 of the code that will run, of the layers and of the guarantees. */
  digests: { program: string; layers: string; guarantees: string };
}

export interface Decision {
  decision: "approved" | "rejected" | "more" | "pending" | "expired" | "refused";
  /** Reaches the caller. */
  note?: string;
  /** Who or what decided. */
  by?: string;
  /** The request's id at an approval server. */
  id?: string;
}

export interface Approver {
  /** `signal` aborts when the run is cancelled or the request expires. */
  (review: Review, signal: AbortSignal): Promise<Answer>;
  /** Its requests expire by themselves, so `approvalMs` has no default. */
  keepsTime?: boolean;
}

export interface Answer extends Decision {
  /** Is told of each call of the approved run. */
  log?: CallLog;
  /** Is told how the approved run ended. */
  report?(outcome: Outcome): Promise<void>;
}

/** `index` is the call's place in `effects`. */
export interface CallLog {
  /** The call's body waits for this. If it rejects, the body never starts, and the run fails as `log`. */
  started(index: number, call: Pick<EffectCall, "effect" | "args">): Promise<void>;
  /** Must not throw. */
  settled(index: number, outcome: EffectCall["outcome"]): void;
}

export interface EffectCall {
  effect: string;
  args: Datum[];
  /** A `refused` call never reached its body. A `pending` one had not settled when the run was stopped. */
  outcome: "returned" | "threw" | "refused" | "pending";
}

export interface Outcome {
  status: "ran" | "failed" | "unproved" | "not-approved";
  result?: Datum;
  /** `code` is that of a `SuretyError`, or `threw`, `absent`, `time`, `memory`, `output`, `cancelled`, `changed`, `layer` or `log`. */
  error?: { code: string; message: string };
  effects: EffectCall[];
  /** The program's console. */
  output: string[];
}

export interface RunResult extends Outcome, ProofResult {
  version: 1;
  approval?: Decision;
}

export interface RunOptions {
  signal?: AbortSignal;
  approve?: Approver;
  /** Is told when the proof is done, and when the approval is given. */
  onStage?(stage: "waiting" | "running"): void;
}

export interface Host {
  /** Rejects if the layers, the guarantees or the policy are at fault. Without it, the first program finds out. */
  check(): Promise<void>;
  /** The layers, as declarations with their contracts, for a model's prompt. */
  describe(): Promise<string>;
  /** Rejects if `signal` aborts. */
  prove(program: Program, options?: { signal?: AbortSignal }): Promise<ProofResult>;
  /** Proves, asks, executes. If `signal` aborts, the result has the error `cancelled` and the effects made so far. */
  run(program: Program, options?: RunOptions): Promise<RunResult>;
  /** Cancels whatever is under way, and ends the prover's thread. */
  close(): Promise<void>;
}
