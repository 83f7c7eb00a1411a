// What the prover says of one entry. JSON-serialisable, so that it can be cached.
import type { TupleType } from "../../runtime/data-type.js";
import type { CallSite, Door, Order, Receipt, ReceiptContract, Result } from "../../runtime/receipt.js";
import type { GlobalId, Span } from "../ir/nodes.js";
import type { Followed, Marked, Read } from "../ir/program.js";

/** From worst to best: an entry gets the first that applies. */
export const VERDICTS = ["malformed", "unsupported", "vacuous", "refuted", "unknown", "proved"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Data as JSON. What JSON cannot hold is `{ $: "NaN" }`, `{ $: "undefined" }`, `{ $: "Set", items }` and so on. */
export type Datum = null | boolean | number | string | Datum[] | { [key: string]: Datum };

declare const SEAL: unique symbol;

/** Only the kernel can make one, and a receipt takes nothing else. */
export type Proved = Report & { verdict: "proved"; readonly [SEAL]: true };

export type Proof = Proved | (Report & { verdict: Exclude<Verdict, "proved"> });

/** What the kernel gives its verdicts on. An obligation that is known to have failed says how. */
export interface Findings extends Omit<Report, "obligations"> {
  entry: Span;
  obligations: (Omit<Obligation, "verdict"> & { id: string; failure?: "refuted" | "unknown" })[];
}

interface Report {
  /** Why it is malformed, unsupported or vacuous; or unknown for a reason that is no one obligation's. */
  problems: Problem[];
  obligations: Obligation[];
  warnings: Warning[];
  /** The stated guarantees in source order, as the receipt records them. Empty if one is malformed. */
  contracts: ContractUse[];
  /** The policies that layers require of this entry. */
  policies: ContractUse[];
  /** Sorted by name. */
  effects: ReachedEffect[];
  /** Constant identifiers to resolve when a run opens. `word` is the key in the effect's `identifiers`. */
  preflight: { effect: string; word: string; id: string }[];
  assumptions: string[];
  /** What it read of the entry's arguments. */
  takes?: Receipt["takes"];
  /** What it took to be injected, and the code that must be marked for the door to check that. */
  door?: Door;
  marks?: Marked[];
  /** Its reads of globals; and what the engine then finds that the door must check of them. */
  reads?: Read[];
  order?: Order[];
  unchanged?: string[];
  /** What a bundler must resolve as the proof did. */
  imports?: Followed[];
  /** Every global that the proof read, sorted. */
  globals: GlobalId[];
}

export interface Problem {
  verdict: "malformed" | "unsupported" | "vacuous" | "unknown";
  /** Whole sentences: what is wrong, then the way out. */
  message: string;
  span: Span;
  related?: { message: string; span: Span };
}

export interface ContractUse extends Pick<ReceiptContract, "definition" | "tighter"> {
  /** The registered name; `unconstrained` and `onlyEffects` for those two. */
  name: string;
  /** An effect is `{ $: "effect", name }`, and what each run works out is `{ $: "expression", text }`. */
  args: Datum[];
  /** The trusted constant that is the contract, or holds it. */
  holder?: GlobalId;
}

export interface ReachedEffect {
  name: string;
  params: TupleType;
  result?: Result;
  /** Its type says that it gives a promise. An adopted method's call sites say so for themselves. */
  async?: true;
  coverage: "full" | "partial" | "none";
  /** Only if it was asked for, and could be worked out. */
  free?: Free;
  benign: boolean;
  sites: Span[];
  /** For a method of an adopted client, what the runtime checks. `outsideRuns` names the client, if it allows that. */
  adopted?: { types: CallSite[]; untyped: string[]; outsideRuns?: string };
}

/** What the guarantees are not known to bound. */
export interface Free {
  /** Each is a position, then names of properties. `null` is any element of a list, or any other property. */
  arguments: (string | null)[][];
  /** The number of calls. */
  calls: boolean;
}

export interface Obligation {
  kind: "guarantee" | "requires" | "policy";
  /** As written, such as `bank.maxSpend(500)`; for a precondition, `requires of bank.transfer`. */
  text: string;
  /** The layer author's words, or else `derived`. */
  says: string;
  /** A sentence made from the claim itself. */
  derived: string;
  /** `unknown` too when the entry is malformed or unsupported, and so was not judged. */
  verdict: "proved" | "refuted" | "unknown";
  /** Where it is stated. */
  span: Span;
  /** The names of the effects that it selects. */
  effects: string[];
  /** The reachable calls that it ranged over. */
  sites: Span[];
  /** The layers' reasons, if it compares an identifier whose misses are tolerated. */
  intentOnly: string[];
  /** Set if all of it, or a part, is a limit across runs. The ledger enforces that, and no proof does. */
  enforced?: "all" | "part";
  /** It is about where information goes, at least in part. No monitor backs that up. */
  unmonitored?: true;
  /** If that is not proved, the way that the information may take. */
  path?: { span: Span; says: string }[];
  /** The call at fault, if it is not proved and there is one. */
  at?: Span;
  /** For `unknown`: which limit or gap, and what would help. Whole sentences. */
  reason?: string;
  counterexample?: Counterexample;
}

export interface Counterexample {
  /** By parameter name; and `process.env.NAME` for a variable that was set when a module loaded. */
  inputs: Record<string, Datum>;
  /** The run's calls in the order in which they start, up to the one at fault. */
  trace: TracedCall[];
  /** If some of them overlap: the order in which they start and settle, each by its place in `trace`. */
  schedule?: { call: number; event: "starts" | "settles" }[];
  /** How the entry ended, when that is what breaks the claim. */
  ending?: "returns" | "throws";
  /** The calls of a second run, which differs from the first only in what the source returned. */
  other?: TracedCall[];
  /** What is wrong at the last call or at the ending, such as `total 501`. */
  note?: string;
}

export interface TracedCall {
  effect: string;
  args: Datum[];
  /** `throws` is synchronous. The call at fault is `refused`. */
  outcome: "returns" | "throws" | "rejects" | "refused";
  result?: Datum;
  span: Span;
}

export interface Warning {
  kind: "idle" | "unconstrained" | "recommended" | "trivial";
  message: string;
  span: Span;
}

/** For an entry of which nothing is known but this. */
export function unproved(problem: Problem): Proof {
  const nothing = { obligations: [], warnings: [], contracts: [], policies: [], effects: [], preflight: [] };
  return { verdict: problem.verdict, problems: [problem], ...nothing, assumptions: [], globals: [] };
}
