// Z3 as a synchronous `Solver`: it runs in a worker thread, and the caller blocks until the reply is there.
import { createRequire } from "node:module";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { type Solver, SolverStuck } from "./solver.js";
import type { Reply, Request, WorkerData } from "./worker.js";

export interface Z3Options {
  /** The bundle of worker.ts. */
  workerFile?: string;
  /** How long one script may take. Far above any effort limit, so that no verdict depends on a clock. */
  watchdogMs?: number;
  /** A worker that has held this much is replaced at the next reset, since WebAssembly memory never shrinks. */
  recycleBytes?: number;
}

/** Z3 recurses over terms, on the thread's own stack. */
const STACK_MB = 128;

/** Z3 carries on after either of these, so whatever follows one is no answer. */
const COMPLAINT = /^(?:\(error\b.*|unsupported)$/m;

interface Thread extends WorkerData {
  worker: Worker;
  peakBytes: number;
}

export class Z3Solver implements Solver {
  private thread: Thread | undefined;
  private fresh = true;

  constructor(private readonly options: Z3Options = {}) {}

  /** Starts Z3 in the background, if it has not started. */
  warm(): void {
    this.thread ??= this.start();
  }

  reset(): void {
    this.fresh = true;
    if (this.thread && this.thread.peakBytes > (this.options.recycleBytes ?? 512 * 2 ** 20)) this.stop();
  }

  run(script: string): string {
    if (script.includes("\0")) throw new Error("An SMT-LIB script cannot hold a NUL: Z3 would ignore the rest.");
    const thread = (this.thread ??= this.start());
    const watchdogMs = this.options.watchdogMs ?? 60_000;
    const reply = ask(thread, { fresh: this.fresh, script }, watchdogMs);
    this.fresh = false;
    if (!reply || "crash" in reply) {
      this.stop();
      throw reply
        ? new Error(`Z3 crashed: ${reply.crash}`)
        : new SolverStuck(`Z3 gave no answer in ${watchdogMs / 1000} s and was stopped.`);
    }
    thread.peakBytes = Math.max(thread.peakBytes, reply.bytes);
    const complaint = COMPLAINT.exec(reply.output)?.[0];
    if (complaint || reply.failed) throw new Error(`Z3 refused a command: ${complaint ?? reply.output}`);
    return reply.output;
  }

  /** Ends the worker. The next command starts another. */
  stop(): void {
    void this.thread?.worker.terminate();
    this.thread = undefined;
    this.fresh = true;
  }

  private start(): Thread {
    const file = createRequire(__filename).resolve(this.options.workerFile ?? "#z3-worker");
    const { port1, port2 } = new MessageChannel();
    const replied = new Int32Array(new SharedArrayBuffer(4));
    const worker = new Worker(file, {
      workerData: { port: port2, replied } satisfies WorkerData,
      transferList: [port2],
      // The host's loaders and preloads are not wanted here, and some wait on the thread that is about to block.
      execArgv: [],
      env: {},
      resourceLimits: { stackSizeMb: STACK_MB },
    });
    // `run` reports a crash; unheard, the event would end the process.
    worker.on("error", () => {});
    worker.unref();
    return { worker, port: port1, replied, peakBytes: 0 };
  }
}

/** The reply, or nothing if the time ran out. */
function ask({ port, replied }: Thread, request: Request, timeoutMs: number): Reply | undefined {
  const deadline = performance.now() + timeoutMs;
  port.postMessage(request);
  for (;;) {
    // Cleared before the port is read, so that a reply in between is not slept through.
    Atomics.store(replied, 0, 0);
    const received = receiveMessageOnPort(port);
    if (received) return received.message as Reply;
    if (Atomics.wait(replied, 0, 0, deadline - performance.now()) === "timed-out") return undefined;
  }
}

const shared = new Z3Solver();

/**
 * The process's solver. Z3 starts at the first `run`, and never keeps the process alive.
 *
 * Limit a check with `(set-option :rlimit N)(check-sat)(set-option :rlimit 0)`. A limit that is in force at a `push`
 * also caps all the work up to the matching `pop`, and once that is spent further pushes are errors.
 */
export function z3(): Solver {
  return shared;
}

/** Starts the process's solver without waiting for it, for a caller that has other work to do first. */
export function warm(): void {
  shared.warm();
}
