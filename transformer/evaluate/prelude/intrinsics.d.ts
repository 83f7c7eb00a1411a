// Each file of this folder models the members of the built-in that it is named after: `map` in Array.prototype.ts is
// `Array.prototype.map`, and `construct` in Set.ts is `new Set`. They are evaluated exactly as users' code is, and
// never run. These are the evaluator's primitives, which only they can call.

/** True or false: whichever the real run calls for. */
export declare function either(): boolean;
/** An index below `length`: whichever the real run calls for. */
export declare function anyIndex(length: number): number;
/** Takes back the choices that led here. Some other choice must be right. */
export declare function wrongChoice(): never;
/** Throws whatever a built-in or an effect may. */
export declare function fail(): never;
export declare function waitForever(): never;
/** Says that the tasks behind these promises are awaited, even those that are then left running. */
export declare function waitsFor(promises: unknown[]): void;
/** The index of the first promise to settle, or to end in `outcome`, or -1. Only a replay knows times and can tell. */
export declare function firstInReplay(promises: unknown[], outcome?: "fulfilled" | "rejected"): number | undefined;
/** On the event loop: a new promise, its resolution or rejection, and a promise that a timer fulfils. */
export declare function pending(): Promise<unknown>;
export declare function settle(promise: Promise<unknown>, fulfils: boolean, value: unknown): void;
export declare function elapse(delay: unknown, value: unknown): Promise<unknown>;
export declare function unsupported(construct: string, instead: string): never;

/** Throws, as a built-in does before its first call back, unless it is a function. */
export declare function expectFunction(callback: unknown): void;

/** The whole numbers below `length`. */
export declare function range(length: number): number[];
/** As `push(...items)`, but a hole stays a hole. */
export declare function append(array: unknown[], items: unknown[]): void;
export declare function isIterable(value: unknown): value is Iterable<unknown>;
/** Sorts in place if every comparison has a known answer, and says whether it did. */
export declare function sortExactly<T>(array: T[], compare: ((a: T, b: T) => number) | undefined): boolean;
/** Gives `array` the elements of `items`, which is as long, in any order. */
export declare function refillShuffled<T>(array: T[], items: T[]): void;
export declare function smaller(a: unknown, b: unknown): number;
export declare function larger(a: unknown, b: unknown): number;

/** What is not worked out. Unlike a choice, a counterexample cannot rest on it. */
export declare function anyBoolean(): boolean;
export declare function anyData(): unknown;
export declare function mayThrow(): void;
/** Some text, which a body may decode to. */
export declare function bodyText(body: unknown): string;

/** A `this` that must not be used. */
export declare function unknownReceiver(): unknown;
/** A built-in object of which nothing is known but its class. */
export declare function newInstance(className: string): object;
/** The same, for one that the program cannot change. */
export declare function newTimer(className: "Timeout" | "Immediate"): object;
export declare function emptySet<T>(): Set<T>;
export declare function emptyMap<K, V>(): Map<K, V>;
export declare function assignOne(target: object, source: unknown): void;
/** Gives `value` to code that is not read, and returns what that does. */
export declare function handOver(value: unknown): object;
export declare function defineOwn(target: object, key: PropertyKey, value: unknown): void;
/** A property that the object is known to have. */
export declare function ownValue(object: object, key: string): unknown;
/** Whether it is the first argument of a promise's executor. */
export declare function isResolver(callback: unknown): boolean;
/** Has the door check that no value from outside the run says for itself whether `concat` is to spread it. */
export declare function noteSpreading(...values: unknown[]): void;
