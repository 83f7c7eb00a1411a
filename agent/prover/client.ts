// The prover is synchronous, so it has a thread of its own. That keeps the host responsive, and lets it stop a proof.
import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import type { Answer, Examination, Question, Settings } from "../protocol.js";
import type { Program } from "../types.js";

const STACK_MB = 8;

class OutOfTime extends Error {}

export class Prover {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly proofMs: number,
  ) {
    this.worker = this.start();
  }

  describe(signal: AbortSignal): Promise<string> {
    return this.enqueue({ kind: "describe" }, signal) as Promise<string>;
  }

  async examine(program: Program, withRules: boolean, signal: AbortSignal): Promise<Examination> {
    try {
      return (await this.enqueue({ kind: "examine", program, withRules }, signal)) as Examination;
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      const file = "file" in program ? program.file : "program.ts";
      return { verdict: "unknown", problems: [{ message: error.message, details: [], file, line: 1, column: 1 }] };
    }
  }

  async stop(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    await worker?.terminate();
  }

  private start(): Worker {
    const file = createRequire(import.meta.url).resolve("#prover-worker");
    const worker = new Worker(file, {
      workerData: this.settings,
      execArgv: [],
      resourceLimits: { stackSizeMb: STACK_MB },
    });
    worker.on("error", () => this.worker === worker && (this.worker = undefined)).unref();
    return worker;
  }

  private async enqueue(question: Question, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    const answer = this.queue.then(() => this.ask(question, signal));
    this.queue = answer.catch(() => {});
    const answered = new AbortController();
    const aborted = once(signal, "abort", { signal: answered.signal }).then(() => signal.throwIfAborted());
    return Promise.race([answer, aborted]).finally(() => answered.abort());
  }

  private async ask(question: Question, cancelled: AbortSignal): Promise<unknown> {
    cancelled.throwIfAborted();
    const worker = (this.worker ??= this.start());
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), this.proofMs);
    let answer: Answer;
    try {
      worker.postMessage(question);
      [answer] = (await once(worker, "message", { signal: AbortSignal.any([cancelled, late.signal]) })) as [Answer];
    } catch (error) {
      void this.stop();
      if (late.signal.aborted) throw new OutOfTime(`The proof passed its time limit of ${this.proofMs} ms.`);
      throw cancelled.aborted ? cancelled.reason : error;
    } finally {
      clearTimeout(timer);
      worker.unref();
    }
    if ("value" in answer) return answer.value;
    throw answer.isConfiguration ? new ConfigurationError("setup", answer.error) : new Error(answer.error);
  }
}
