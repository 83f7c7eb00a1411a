// What the builders of `ts-surety` make, as data. A predicate is a function value, to be evaluated at each call.
import type { Members, Span } from "../../ir/nodes.js";
import type { Effect } from "../trace.js";
import type { Value } from "../values/types.js";
import { only, sole } from "../values/value.js";

export type Stage =
  | { readonly op: "where" | "map" | "flatMap"; readonly fn: Value }
  /** A total is over all the sources that it was taken of. This stage goes on from the one at `source`. */
  | { readonly op: "running"; readonly fn: Value; readonly total: Total; readonly source: number };

/** The calls of an effect, or with `ofResults` those that return, each with its result first. */
export interface Source {
  readonly effect: Effect;
  readonly ofResults?: boolean;
  readonly stages: readonly Stage[];
}

/** A call's values come in the order of the sources. */
export type Selection = readonly Source[];

/** Without `select`, a count. */
export interface Total {
  readonly of: Selection;
  readonly select?: Value;
  readonly key?: Value;
}

export interface State {
  readonly is: "state";
  readonly name: string;
  readonly initial: Value;
}

/** What the method of a claim can be called on. */
export type Subject =
  | { readonly is: "calls"; readonly of: Selection }
  | { readonly is: "results"; readonly of: Selection }
  | { readonly is: "sink"; readonly name: "logged" | "returned" }
  | ({ readonly is: "total" } & Total)
  | { readonly is: "claim"; readonly claims: readonly ClaimCall[] }
  | State;

/** A call of such a method. What it means is for claims/ to say. */
export interface ClaimCall {
  readonly method: string;
  readonly subject: Subject;
  readonly args: readonly Value[];
}

/** What `contract(...)` returns. `unconstrained` and `onlyEffects` have no `build`. */
export interface Factory {
  readonly is: "factory";
  readonly name: string;
  readonly build?: Value;
  readonly says?: Value;
  /** It has a further claim, which only the monitor reads. */
  readonly isMonitored?: boolean;
  readonly span: Span;
}

export interface Contract {
  readonly is: "contract";
  readonly factory: Factory;
  readonly args: readonly Value[];
}

export interface Policy {
  readonly is: "policy";
  readonly target: Effect;
  readonly required: readonly Contract[];
  readonly recommended: readonly Factory[];
  readonly span: Span;
}

/** What a layer says of a client that it adopts. Its paths are whole names. */
export interface Adoption extends Pick<Effect, "name" | "trusted" | "policies" | "span"> {
  readonly benign: readonly string[];
  readonly scopes: readonly string[];
  readonly transactions: readonly string[];
  readonly effects: readonly { readonly path: string; readonly spec: Spec; readonly times: number }[];
  readonly outsideRuns: boolean;
}

export type Spec = Pick<Effect, "benign" | "requires" | "ensures" | "sets" | "identifiers">;

/** An adopted client, or an object or a method in one. It is element `index` of `members`. */
export interface Client {
  readonly is: "client";
  /** Its path, such as `stripe.refunds`. */
  readonly name: string;
  readonly adoption: Adoption;
  readonly members: Members;
  readonly index: number;
  /** The object that it was read from. */
  readonly holder?: Client;
  /** If it can be called. */
  readonly effect?: Effect;
}

/** A step of the evaluator's own, as a function that the prelude can call. */
export interface Deferred {
  readonly is: "deferred";
  run(): Value;
}

/** The arguments of a claim about where information goes. */
export interface Origin {
  readonly is: "origin";
  readonly source: Selection;
  readonly fields?: readonly string[];
  readonly through: readonly Effect[];
}

export type Meaning =
  | Origin
  | Deferred
  | Effect
  | Client
  | Subject
  | Factory
  | Contract
  | Policy
  | { readonly is: "api"; readonly name: string; readonly trusted: boolean }
  | { readonly is: "groups"; readonly of: Selection; readonly key: Value }
  | { readonly is: "method"; readonly of: Meaning; readonly name: string };

let tokens = 0;

export function token(meaning: Meaning): Value {
  const named = "name" in meaning && meaning.is !== "method";
  return only({ kind: "token", id: `${meaning.is} ${named ? meaning.name : tokens++}`, meaning });
}

/** What a value certainly means, if it is of that kind. A method of a client is an effect too. */
export function meaningOf<K extends Meaning["is"]>(value: Value, is: K): (Meaning & { is: K }) | undefined {
  const alt = sole(value);
  const own = alt?.kind === "token" ? (alt.meaning as Meaning) : undefined;
  const meaning = own?.is === "client" && is === "effect" ? own.effect : own;
  return meaning?.is === is ? (meaning as Meaning & { is: K }) : undefined;
}

/** The keys of the object that `state.set(key, value)` returns. */
export const WRITE = { state: Symbol("#state of"), key: Symbol("#key of"), value: Symbol("#value of") } as const;
