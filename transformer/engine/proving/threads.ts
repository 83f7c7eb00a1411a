// The compiler's side of the proving threads. Whatever goes wrong with them costs time, and never a verdict.
import { createRequire } from "node:module";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Entry } from "../../ir/program.js";
import type { Outcome } from "./outcome.js";
import type { Batch, Reply, WorkerData } from "./worker.js";

/** Leaves the prover the stack that it has in the main thread, since running out of it is a verdict. */
const STACK_MB = 1.15;
/** Longer than the solver's own watchdog. A thread that ran out of memory says nothing more. */
const SILENCE_MS = 90_000;

const counter = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));

export class ProvingThreads {
  private readonly shared = { pulse: counter(), taken: counter() };
  private readonly outcomes = new Map<Entry, Outcome | undefined>();
  private readonly threads: { worker: Worker; port: MessagePort }[] = [];
  private batch: Batch | undefined;
  private isStopped = false;

  /** How many of the entries that were sent no thread has begun. */
  get untaken(): number {
    return (this.batch?.entries.length ?? 0) - Atomics.load(this.shared.taken, 0);
  }

  /** Starts threads until there are `count`. */
  hire(count: number): void {
    this.orStop(() => {
      while (this.threads.length < count) {
        const { port1, port2 } = new MessageChannel();
        const worker = new Worker(createRequire(import.meta.url).resolve("#proving-worker"), {
          workerData: { port: port2, ...this.shared } satisfies WorkerData,
          transferList: [port2],
          // Some loaders and preloads wait on the thread that is about to block.
          execArgv: [],
          resourceLimits: { stackSizeMb: STACK_MB },
        });
        worker.on("error", () => {}).unref();
        this.threads.push({ worker, port: port1 });
        if (this.batch) port1.postMessage(this.batch);
      }
    });
  }

  /** Call it once. */
  send(batch: Batch): void {
    this.batch = batch;
    this.orStop(() => this.threads.forEach(({ port }) => port.postMessage(batch)));
  }

  /** Waits for an entry that was sent. Nothing if no thread could prove it. */
  outcomeOf(entry: Entry, onQuery: () => void): Outcome | undefined {
    const { pulse } = this.shared;
    while (this.threads.length > 0 && !this.outcomes.has(entry)) {
      // Read before the ports, so that a reply in between is not slept through.
      const beats = Atomics.load(pulse, 0);
      const replies = this.threads.flatMap(({ port }) => (receiveMessageOnPort(port)?.message ?? []) as Reply[]);
      for (const { index, outcome } of replies) this.outcomes.set(this.batch!.entries[index]!, outcome);
      if (replies.length === 0 && Atomics.wait(pulse, 0, beats, SILENCE_MS) === "timed-out") this.stop();
      onQuery();
    }
    return this.outcomes.get(entry);
  }

  stop(): void {
    for (const { worker } of this.threads.splice(0)) void worker.terminate();
    this.isStopped = true;
  }

  /** A thread may fail to start, and IR may be too deep to copy. */
  private orStop(action: () => void): void {
    try {
      if (!this.isStopped) action();
    } catch {
      this.stop();
    }
  }
}
