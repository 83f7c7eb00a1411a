// `ts-surety/model`: what a library model can say that JavaScript cannot. A model is read by the prover, never run.
//
// How to say that:
// - an export only logs: call `console.log`;
// - an export acts: leave it out, or call `unmodelled`;
// - an object has members that are not listed: make it of a class, since an object literal has just its own. List the
//   methods that change it, and `valueOf` or `toJSON` if it has them;
// - a function reconfigures the package: assign to a variable of the model. It counts only if the program calls that;
// - a function keeps what it is given, for every later call: call `keep`;
// - an object of the type `Client` may be injected: export `$Client`, which makes any such object. The run checks that
//   the real one is of a class with that name. Its arguments are the program's functions that the object may hold.
// The default export has the others as properties: `_.chunk` is the export `chunk`.

export interface Listed {
  /** Exports that are functions which keep, change and call nothing, and whose results share no object with their arguments. */
  pure?: string[];
  /**
   * For a package with settings: the members that the model leaves out, and that cannot change those. A program that
   * names any other, anywhere, makes the package unsupported. `Zod*` is every name that starts so.
   */
  harmless?: string[];
}

/**
 * Says, at the top level of a model, which modules it stands for and in which versions of their package.
 * `pkg/**` is any path in the package, with the same exports. In `pkg/*`, the last name is the export that it holds.
 */
export declare function standsFor(modules: Record<string, string>, listed?: Listed): void;

/** Whether the installed version is in `range`, which must be written out. */
export declare function installed(range: string): boolean;

/** For a file that several models share: whether the one that is in use lists `module` in its `standsFor`. */
export declare function isModelOf(module: string): boolean;

/** A function that keeps, changes and calls nothing, and may throw. Nothing is known of its result. */
export declare function pure(...args: unknown[]): unknown;

/** May call `value` on `self` if it is a function of the program's, and the getters and conversions that it was given. */
export declare function mayRun(value: unknown, self?: unknown): void;

/** Hands `values` to code that makes no effects, but may keep, change or call them, as `effectFree` code may. */
export declare function handOver(...values: unknown[]): unknown;

/** As `handOver`, for a setting of the whole package. If it holds code of the program, the package is unsupported. */
export declare function keep(...values: unknown[]): unknown;

/** Does what is not modelled, and may act. That is unsupported; if the package is `effectFree`, it is a `handOver`. */
export declare function unmodelled(what: string, ...values: unknown[]): unknown;

/** A choice that a real run can make either way, such as which task goes first. */
export declare function either(): boolean;
/** Takes back the choices that led here. Some other choice must be right. */
export declare function wrongChoice(): never;
/** In an asynchronous function, `return waitForever()` never settles. */
export declare function waitForever(): never;

/** A value that the model does not work out. A counterexample cannot rest on one. */
export declare function anyBoolean(): boolean;
export declare function anyNumber(): number;
export declare function anyString(): string;
/** New data of any kind, which shares no object with anything else. */
export declare function anyData(): unknown;
/** May throw anything. A counterexample takes it not to. */
export declare function mayThrow(): void;

/** A function that has the static members of a class as its properties. They are called with it as their `this`. */
export declare function withMembers<F extends object, M extends object>(fn: F, members: M): F & Omit<M, "prototype">;

/** `value`, which the model knows to be no object. The whole-program index ignores tests, and cannot tell. */
export declare function primitive<T>(value: T): T;

/**
 * As `handOver`, for a branch that does nothing to `values` but what the model's other branches do. The index takes
 * every branch, so it need not hear of this one, and constants stay constants. The result may be one of `values`.
 */
export declare function forget(...values: unknown[]): unknown;

/** Calls `then` unless `value` is `undefined`. Unlike a test, this also tells the index when a setting is never given. */
export declare function ifGiven(value: unknown, then: () => unknown): void;

/** May call `then`, a top-level function. The index does so only if `value` holds code that is not a model's. */
export declare function ifCode(value: unknown, then: () => unknown): void;
