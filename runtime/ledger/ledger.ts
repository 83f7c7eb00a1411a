// The ledger as the gate uses it. It connects at the first reservation, and again after a failure or `close`.
import type { Connection } from "../layers/internal/connection.js";
import type { Charge, Ledger } from "../model.js";
import { connectTo, type Settings, withoutSecrets } from "./database.js";
import { describeRefusal, type Refusal, requestFor } from "./request.js";
import { createLedger } from "./schema.js";
import { quote } from "./spelling.js";

const SWEEP_EVERY_MS = 60_000;

export class DatabaseLedger implements Ledger {
  readonly #settings: Settings;
  #connecting: Promise<Connection> | undefined;
  /** What `close` must wait for. */
  readonly #busy = new Set<Promise<unknown>>();
  #nextSweep = 0;

  constructor(settings: Settings) {
    this.#settings = { ...settings };
  }

  get isOpen(): boolean {
    return this.#connecting !== undefined;
  }

  async reserve(effect: string, charges: Charge[]): Promise<void> {
    const request = requestFor(charges);
    // It is never sent again: the first may have been committed.
    const refusal = await this.#track(this.#send([quote(effect), JSON.stringify(request)])).catch((error: unknown) => {
      const cause = withoutSecrets(error, this.#settings);
      throw new Error(`the ledger did not confirm its reservation. ${cause.message}`, { cause });
    });
    if (refusal) throw new Error(describeRefusal(request, refusal));
  }

  async close(): Promise<void> {
    const open = this.#connecting;
    this.#connecting = undefined;
    this.#nextSweep = 0;
    await Promise.allSettled(this.#busy);
    await (await open?.catch(() => undefined))?.close();
  }

  async #send(values: string[]): Promise<Refusal | null> {
    const connecting = (this.#connecting ??= this.#open());
    const connection = await connecting.catch((error: unknown) => {
      if (this.#connecting === connecting) this.#connecting = undefined;
      throw error;
    });
    const { rows } = await connection.query("select surety_ledger.reserve($1, $2)::text as refusal", values);
    if (this.#connecting === connecting && performance.now() >= this.#nextSweep) {
      // What a failed sweep leaves, the next one clears.
      this.#track(this.#sweep(connection, () => this.#connecting === connecting)).catch(() => {});
    }
    const { refusal } = rows[0] as { refusal: string | null };
    return refusal === null ? null : (JSON.parse(refusal) as Refusal);
  }

  async #open(): Promise<Connection> {
    const connection = await connectTo(this.#settings);
    await createLedger(connection).catch((error: unknown) => connection.close().then(() => Promise.reject(error)));
    return connection;
  }

  /** In small steps, since each keeps some reservations waiting, and in PGlite the whole thread. */
  async #sweep({ query, vacuum }: Connection, mayGoOn: () => boolean): Promise<void> {
    const until = (this.#nextSweep = performance.now() + SWEEP_EVERY_MS);
    const step = async (): Promise<boolean> => (await query("select where surety_ledger.sweep()", [])).rows.length > 0;
    if (!(await step())) return;
    do await new Promise(setImmediate);
    while (mayGoOn() && performance.now() < until && (await step()));
    await vacuum();
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#busy.add(work);
    return work.finally(() => this.#busy.delete(work));
  }
}
