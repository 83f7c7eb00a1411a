// The public types, but for those in claims/. Effects, claims, contracts and writes are opaque: only this package
// makes or reads them.

declare const kind: unique symbol;

/** Compared as a `Set` compares its members. */
export type Key = string | number | boolean;

/** Any effect, whatever its signature. */
export interface AnyEffect {
  readonly [kind]: "effect";
}

/** A side effect that a trusted layer declared. It can be called only inside a run whose receipt lists it. */
export interface Effect<A extends unknown[], R, N extends string = string> extends AnyEffect {
  (...args: A): R;
  readonly effectName: N;
}

/** A statement about one run. */
export interface Claim {
  readonly [kind]: "claim";
}

/** A named claim with its arguments, ready to be guaranteed. */
export interface Contract {
  readonly [kind]: "contract";
}

/** A change to one key of a state. */
export interface StateWrite {
  readonly [kind]: "write";
}

/** What a layer says about an effect. Each function must be pure, and must not change its arguments. */
export interface EffectSpec<A extends unknown[], R> {
  /** Proved at every call site, and checked again before the body runs. */
  requires?: (...args: A) => boolean;
  /** Assumed by the prover, and checked when the body returns. */
  ensures?: (result: Awaited<R>, ...args: A) => boolean;
  /** What the call changes in the world's state. */
  sets?: (...args: A) => StateWrite | readonly StateWrite[];
  /** The arguments that name something outside the program, keyed by the word for that thing. */
  identifiers?: Record<string, Identifier<A>>;
  /** A harmless read: no `unconstrained` warning when nothing is promised about it. */
  benign?: boolean;
}

/** A path is relative to the client, and `*` stands for any one part. A path that matches no method is an error. */
export interface AdoptSpec {
  /** Harmless reads: no `unconstrained` warning when nothing is promised about them. */
  benign?: readonly string[];
  /** The methods that call back, with a client that is adopted under the same names. */
  scopes?: readonly string[];
  /** Scopes that succeed only if their callback has, and then give its result. */
  transactions?: readonly string[];
  /** What is said of each method, as for `effect`. No method may match two paths. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- a path has no type to take the arguments from
  effects?: Record<string, EffectSpec<any[], any> & Pick<ScopeSpec, "times">>;
  /** Whether code that no proof covers may call the client. Default "refuse". */
  outsideRuns?: "refuse" | "allow";
}

/** What a layer says about a scope. The runtime holds the scope to it. */
export interface ScopeSpec {
  /** How often it may call back. Default 1. */
  times?: number;
  /** It succeeds only if its callback has, and then gives the callback's result. */
  transaction?: boolean;
  /** Harmless in itself: no `unconstrained` warning when nothing is promised about it. */
  benign?: boolean;
}

/** An effect, a method of an adopted client, or a scope. Any other function makes a guarantee malformed. */
export type Callable<A extends unknown[], R> = Effect<A, R> | ((...args: A) => R);
export type AnyCallable = AnyEffect | ((...args: never[]) => unknown);

/** How to tell whether an argument names something that exists. */
export type Identifier<A extends unknown[]> = { of: (...args: A) => string } & (
  | {
      /** Every name there is. Asked at each call, and when a run opens for the constants in its receipt. */
      known: () => Iterable<string> | Promise<Iterable<string>>;
    }
  | {
      /** Asked only at the call, since a run may create the thing. */
      exists: (id: string) => boolean | Promise<boolean>;
    }
  | {
      /** Why a miss is tolerated. Guarantees over the argument are labelled intent-only. */
      quiet: string;
    }
);
