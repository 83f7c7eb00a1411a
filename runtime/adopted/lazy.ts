// The promises of calls that the client only starts once they are awaited, or handed to a batch.

export class LazyPromise extends Promise<unknown> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  #outcome: Promise<unknown> | undefined;

  /** `conclude` takes the client's own outcome to the caller's. It is called once, with what starts the call. */
  constructor(
    private readonly deferred: PromiseLike<unknown>,
    private readonly conclude: (start: () => PromiseLike<unknown>) => Promise<unknown>,
  ) {
    super(() => {});
  }

  override then<A = unknown, B = never>(
    onValue?: ((value: unknown) => A | PromiseLike<A>) | null,
    onError?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    return (this.#outcome ??= this.conclude(() => this.deferred)).then(onValue, onError);
  }

  /**
   * Has `run` start the calls together, and concludes each with its part of the result. A client would run a call
   * again that had already started, and it has been counted only once.
   */
  static batch(items: unknown[], run: (deferred: unknown[]) => unknown): Promise<unknown[]> {
    // One that has the client's own methods too is a proxy, which gives the promise as its value.
    const lazy = items.flatMap((item) => (item instanceof LazyPromise ? [item.valueOf() as LazyPromise] : []));
    const calls = lazy.filter((call) => !call.#outcome);
    if (new Set(calls).size !== items.length) throw new TypeError("a batch takes only calls that have not started");
    const results = Promise.resolve(run(calls.map((call) => call.deferred))).then((all) => {
      if (Array.isArray(all) && all.length === calls.length) return all as unknown[];
      throw new TypeError("The batch ran, but did not give one result for each call.");
    });
    const outcomes = calls.map((call, i) => (call.#outcome = call.conclude(() => results.then((all) => all[i]))));
    return Promise.all([results, ...outcomes]).then(([, ...values]) => values);
  }
}

/**
 * The promise of a call that must wait before the client's method is called, and only that shows whether it is lazy.
 * So this starts nothing until it is awaited, and a batch takes it.
 */
export class PostponedPromise extends Promise<unknown> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  #outcome: Promise<unknown> | undefined;

  /** `made` has the call's own promise in an array, since to resolve with it would start it. */
  constructor(
    private readonly made: Promise<[unknown]>,
    private readonly onAwaited: () => void,
  ) {
    super(() => {});
    // A lazy call may be awaited much later, or never.
    made.catch(() => {});
  }

  override then<A = unknown, B = never>(
    onValue?: ((value: unknown) => A | PromiseLike<A>) | null,
    onError?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    return this.#start(this.made).then(onValue, onError);
  }

  #start(after: Promise<unknown>): Promise<unknown> {
    if (!this.#outcome) this.onAwaited();
    return (this.#outcome ??= after.then(() => this.made).then(([promise]) => promise));
  }

  /** As `LazyPromise.batch`, once each call is made. If one is refused, none starts. */
  static batch(items: unknown[], run: (deferred: unknown[]) => unknown): Promise<unknown[]> {
    const isWaiting = (item: unknown): item is PostponedPromise => item instanceof PostponedPromise && !item.#outcome;
    if (!items.some(isWaiting)) return LazyPromise.batch(items, run);
    const made = Promise.all(items.map((item) => (isWaiting(item) ? item.made : [item])));
    const results = made.then((calls) => LazyPromise.batch(calls.flat(), run));
    for (const item of items.filter(isWaiting)) item.#start(results).catch(() => {});
    return results;
  }
}
