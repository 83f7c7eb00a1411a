// Holds a scope to what the proof took it to do with its callback: to call it inside the run, at most so many times,
// one at a time, and not after the scope has settled.
import { SuretyError } from "../error.js";
import type { Args, Callback, Run } from "../model.js";
import { registry } from "../registry.js";
import { isThenable } from "../values.js";

export class HeldCallback {
  /** What the latest call returned, if it did. */
  returned: { value: unknown } | undefined;
  #running: Promise<unknown> | boolean = false;
  #calls = 0;
  #isClosed = false;

  constructor(
    private readonly scope: { name: string; times: number },
    private readonly run: Run,
    private readonly callback: Callback,
    private readonly receive: (args: Args) => Args,
  ) {}

  /** What the scope is given in place of the callback. */
  readonly call = (...args: Args): unknown => {
    const { name, times } = this.scope;
    if (this.#isClosed) throw new SuretyError("run-ended", `${name} called back after it had settled.`);
    if (this.#running)
      throw new SuretyError("effect-not-proved", `${name} called back before its last call had ended.`);
    if (this.#calls >= times) {
      throw new SuretyError("effect-not-proved", `${name} called back more often than its \`times\`, ${times}.`);
    }
    const received = this.receive(args);
    this.#calls++;
    this.#running = true;
    this.returned = undefined;
    let result: unknown;
    try {
      result = registry.currentRun.run(this.run, this.callback, ...received);
    } finally {
      this.#running = false;
    }
    if (!isThenable(result)) return (this.returned = { value: result }).value;
    const pending = Promise.resolve(result)
      .then((value) => (this.returned = { value }).value)
      .finally(() => (this.#running = false));
    this.#running = pending.catch(() => {});
    return pending;
  };

  /** The scope has settled. The entry must not go on while its callback does, so this may give something to await. */
  close(): unknown {
    this.#isClosed = true;
    return this.#running;
  }
}
