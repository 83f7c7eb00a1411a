// The compiler's side of the proving thread. Whatever goes wrong with it costs time, and never a verdict.
import { createRequire } from "node:module";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Entry } from "../../ir/program.js";
import type { Outcome } from "./outcome.js";
import type { Batch, WorkerData } from "./worker.js";

/** Leaves the prover the stack that it has in the main thread, since running out of it is a verdict. */
const STACK_MB = 1.15;
/** Longer than the solver's own watchdog. A thread that ran out of memory says nothing more. */
const SILENCE_MS = 90_000;

export class ProvingThread {
  private readonly channel = new MessageChannel();
  private readonly pulse = new Int32Array(new SharedArrayBuffer(4));
  private readonly outcomes = new Map<Entry, Outcome | undefined>();
  private sent: Entry[] = [];
  private worker: Worker | undefined;

  /** Z3 starts too, before there is anything to prove. */
  constructor() {
    const port = this.channel.port2;
    this.worker = new Worker(createRequire(import.meta.url).resolve("#proving-worker"), {
      workerData: { port, pulse: this.pulse } satisfies WorkerData,
      transferList: [port],
      // Some loaders and preloads wait on the thread that is about to block.
      execArgv: [],
      resourceLimits: { stackSizeMb: STACK_MB },
    });
    this.worker.on("error", () => {}).unref();
  }

  /** Call it once. */
  send(batch: Batch): void {
    this.sent = batch.entries;
    try {
      this.channel.port1.postMessage(batch);
    } catch {
      // The IR is too deep to copy.
      this.stop();
    }
  }

  /** Waits for an entry that was sent. Nothing if the thread could not prove it. */
  outcomeOf(entry: Entry, onQuery: () => void): Outcome | undefined {
    while (this.worker && !this.outcomes.has(entry)) {
      // Read before the port, so that a reply in between is not slept through.
      const beats = Atomics.load(this.pulse, 0);
      const received = receiveMessageOnPort(this.channel.port1);
      if (received) this.outcomes.set(this.sent[this.outcomes.size]!, received.message as Outcome | undefined);
      else if (Atomics.wait(this.pulse, 0, beats, SILENCE_MS) === "timed-out") this.stop();
      onQuery();
    }
    return this.outcomes.get(entry);
  }

  stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
