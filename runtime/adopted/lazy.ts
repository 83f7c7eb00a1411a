// The promise of a call that the client only starts once it is awaited, or handed to a batch.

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
