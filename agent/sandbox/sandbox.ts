// The host's side of one sandbox. Nothing that arrives from it is believed.
import { AsyncResource } from "node:async_hooks";
import { createRequire } from "node:module";
import { MessageChannel, Worker } from "node:worker_threads";
import { isError } from "../../runtime/clone.js";
import type { Plan, Run } from "../../runtime/model.js";
import { planFor } from "../../runtime/plan.js";
import { registry } from "../../runtime/registry.js";
import { closeRun, newRun } from "../../runtime/run.js";
import { isScalar, isThenable } from "../../runtime/values.js";
import type { GuestMessage, GuestProgram, Reply } from "../protocol.js";
import type { Limits } from "../types.js";
import { charge, newAccount, RECORD_BYTES, weigh } from "./memory.js";
import { decode, define, encode, orAbsent, type Decoder } from "./wire.js";
import type { SandboxData, SandboxEvent } from "./worker.js";

/** The run ended for a reason that is not the runtime's. */
export class Stopped extends Error {
  constructor(
    readonly code: "threw" | "absent" | "time" | "memory" | "output" | "cancelled" | "log",
    message: string,
  ) {
    super(message);
  }
}

export interface World {
  /** Logs a call while the guest waits, and gives the function that makes it. */
  admit(effect: string, args: unknown[]): Promise<() => unknown>;
  log(text: string): void;
}

/** Gives the plan of a nested entry. `computed` are the arguments that the guest worked out for its contracts. */
export type Planner = (index: number, computed: unknown[][]) => Plan;

const THREAD_STACK_MB = 64;
/** What the host keeps for a nested run until it ends: its contracts and their monitors. */
const RUN_BYTES = 16_384;

const { currentRun } = registry;

/** Resolves to the entry's result. `world` is called in the caller's asynchronous context, and so inside its run. */
export function inSandbox(
  program: GuestProgram,
  world: World,
  planOf: Planner,
  limits: Limits,
  signal: AbortSignal,
): Promise<unknown> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => new Sandbox(program, world, planOf, limits, signal, { resolve, reject }));
}

class Sandbox {
  private phase: "loading" | "running" | "over" = "loading";
  private readonly account = newAccount();
  private readonly channel = new MessageChannel();
  private readonly replied = new Int32Array(new SharedArrayBuffer(4));
  private readonly worker: Worker;
  private readonly own = currentRun.getStore();
  private readonly nested = new Map<unknown, Run>();
  private outputBytes = 0;

  constructor(
    program: GuestProgram,
    private readonly world: World,
    private readonly planOf: Planner,
    private readonly limits: Limits,
    private readonly signal: AbortSignal,
    private readonly outcome: { resolve(value: unknown): void; reject(error: unknown): void },
  ) {
    const { account, replied } = this;
    const replies = this.channel.port2;
    this.worker = new Worker(createRequire(import.meta.url).resolve("#sandbox-worker"), {
      workerData: { program: JSON.stringify(program), limits, account, replies, replied } satisfies SandboxData,
      transferList: [replies],
      execArgv: [],
      env: {},
      resourceLimits: { stackSizeMb: THREAD_STACK_MB },
    });
    signal.addEventListener("abort", this.abort);
    this.worker.on("message", AsyncResource.bind(this.onEvent));
    this.worker.on("error", (error) => this.fail(new Stopped("threw", `The sandbox failed: ${error.message}`)));
  }

  private readonly isOver = (): boolean => this.phase === "over";

  private readonly abort = (): void => this.fail(this.signal.reason);

  private readonly fail = (error: unknown): void => this.end(() => this.outcome.reject(error));

  /** Its memory is given back before the next sandbox can have its turn. */
  private end(settle: () => void): void {
    if (this.isOver()) return;
    this.phase = "over";
    this.signal.removeEventListener("abort", this.abort);
    this.channel.port1.close();
    void this.worker.terminate().finally(settle);
  }

  private readonly onEvent = async (event: SandboxEvent): Promise<void> => {
    if (this.isOver()) return;
    if ("limit" in event) return this.fail(this.past(event.limit));
    try {
      const reply = await this.receive(JSON.parse(event.text) as GuestMessage);
      // A guest that has ended stays blocked.
      if (this.isOver()) return;
      this.channel.port1.postMessage(JSON.stringify(reply ?? {}));
      Atomics.store(this.replied, 0, 1);
      Atomics.notify(this.replied, 0);
    } catch (error) {
      this.fail(error);
    }
  };

  private receive(message: GuestMessage): Promise<Reply | void> | Reply | void {
    switch (message.type) {
      case "loaded":
        return void (this.phase = "running");
      case "log":
        return this.world.log(this.recorded(String(message.text)));
      case "returned": {
        const result = this.recorded(decode(message.value));
        return this.end(() => this.outcome.resolve(result));
      }
      case "threw":
        throw new Stopped("threw", String(message.text));
      case "lacks":
        throw new Stopped("absent", `The sandbox has no ${String(message.text)}.`);
      case "call":
        return this.call(message, this.recorded([...(decode(message.args, code) as unknown[])]));
      case "enter": {
        const computed = this.recorded(decode(message.args, code) as unknown[][]);
        this.hold(RUN_BYTES);
        const open = (): Run => newRun(this.planOf(message.index, computed));
        return attempt(() => void this.nested.set(Number(message.id), currentRun.run(this.runOf(message), open)));
      }
      case "leave":
        return attempt(() => this.leave(Number(message.id), message.threw));
    }
  }

  /** Keeps only what it takes to refuse a late call. */
  private leave(id: number, threw: boolean): void {
    const run = this.nested.get(id)!;
    if (!run.closed) this.hold(-RUN_BYTES);
    this.nested.set(id, { ...newRun(planFor(run.plan.name, [])), closed: true });
    closeRun(run, threw ? { cause: null } : undefined);
  }

  private async call(message: GuestMessage & { type: "call" }, args: unknown[]): Promise<Reply | void> {
    const [effect, run] = [String(message.effect), this.runOf(message)];
    let result: unknown;
    try {
      if (this.phase !== "running") throw new Error("Module-level code cannot make effects.");
      const make = await this.world.admit(effect, args);
      if (this.isOver()) return;
      result = currentRun.run(run, make);
    } catch (error) {
      return failure(error);
    }
    const isKept = run?.lastPassage?.keepsResult;
    const success = (value: unknown): Reply => {
      const bytes = weigh(value, "graph", this.limits.memoryBytes);
      this.hold(bytes);
      // A monitor's copy stays until the run ends.
      if (!isKept) this.hold(-bytes);
      return { value: encode(value, orAbsent) };
    };
    if (!isThenable(result)) return success(result);
    const settle = (reply: (outcome: unknown) => Reply) => (outcome: unknown) => {
      if (this.isOver()) return;
      const text = JSON.stringify({ id: Number(message.id), ...reply(outcome) });
      // The thread lets go of it as it takes it.
      this.hold(text.length);
      this.worker.postMessage(text);
    };
    result.then(settle(success), settle(failure)).then(undefined, this.fail);
  }

  /** Whatever the guest says, it is the program's own run or one inside it. */
  private runOf({ run }: { run?: number }): Run | undefined {
    return this.nested.get(run) ?? this.own;
  }

  /** What leaves the sandbox is kept for the record, written out in full. */
  private recorded<T>(value: T): T {
    const bytes = weigh(value, "tree", this.limits.outputBytes);
    if ((this.outputBytes += bytes) > this.limits.outputBytes) throw this.past("output");
    this.hold(RECORD_BYTES + bytes);
    return value;
  }

  private hold(bytes: number): void {
    if (charge(this.account, bytes) > this.limits.memoryBytes) throw this.past("memory");
  }

  private past(limit: "memory" | "output"): Stopped {
    return new Stopped(limit, `The program passed its ${limit} limit of ${this.limits[`${limit}Bytes`]} bytes.`);
  }
}

/** What is not data arrives as a function that does nothing, which every gate refuses. */
const code: Decoder = (_node, _inner, keep) => keep(() => {});

function attempt(action: () => void): Reply | void {
  try {
    action();
  } catch (error) {
    return failure(error);
  }
}

/** Only an error's class, name, message and code enter the sandbox. Its other properties may hold a layer's secrets. */
function failure(thrown: unknown): Reply {
  if (isScalar(thrown)) return { error: encode(thrown) };
  const error = isError(thrown) || thrown instanceof Error ? thrown : new Error("It failed.");
  const classes: string[] = [];
  for (let at = Object.getPrototypeOf(error) as object | null; at; at = Object.getPrototypeOf(at) as object | null)
    classes.push(String(at.constructor?.name));
  const told = Object.setPrototypeOf(new Error(), Object.getPrototypeOf(error) as object) as Error;
  for (const key of ["name", "message", "code"]) {
    const value: unknown = Reflect.get(error, key);
    const enumerable = Object.prototype.propertyIsEnumerable.call(error, key);
    if (key in error) define(told, key, isScalar(value) ? value : undefined, enumerable);
  }
  return { error: encode(told), classes };
}
