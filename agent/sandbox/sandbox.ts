// The host's side of one sandbox. Nothing that arrives from it is believed.
import { AsyncResource } from "node:async_hooks";
import { createRequire } from "node:module";
import { MessageChannel, Worker } from "node:worker_threads";
import { isThenable } from "../../runtime/values.js";
import type { GuestMessage, GuestProgram, Reply } from "../protocol.js";
import type { Limits } from "../types.js";
import { decode, encode } from "./wire.js";
import type { SandboxData, SandboxEvent } from "./worker.js";

/** The run ended for a reason that is not the runtime's. */
export class Stopped extends Error {
  constructor(
    readonly code: "threw" | "time" | "memory" | "output" | "cancelled" | "log",
    message: string,
  ) {
    super(message);
  }
}

export interface World {
  /** Logs a call, and gives the function that makes it. The program stands still meanwhile. */
  admit(effect: string, args: unknown[]): Promise<() => unknown>;
  log(text: string): void;
}

const THREAD_STACK_MB = 64;

/** Resolves to the entry's result. `world` is called in the caller's asynchronous context, and so inside its run. */
export function inSandbox(program: GuestProgram, world: World, limits: Limits, signal: AbortSignal): Promise<unknown> {
  signal.throwIfAborted();
  const { port1: replies, port2 } = new MessageChannel();
  const replied = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(createRequire(import.meta.url).resolve("#sandbox-worker"), {
    workerData: { program: JSON.stringify(program), limits, replies: port2, replied } satisfies SandboxData,
    transferList: [port2],
    execArgv: [],
    env: {},
    resourceLimits: { stackSizeMb: THREAD_STACK_MB },
  });
  const timers: NodeJS.Timeout[] = [];
  let phase: "loading" | "running" | "over" = "loading";

  return new Promise((resolve, reject) => {
    const end = (settle: (value: unknown) => void, value: unknown): void => {
      phase = "over";
      timers.forEach(clearTimeout);
      signal.removeEventListener("abort", abort);
      replies.close();
      void worker.terminate();
      settle(value);
    };
    const abort = (): void => end(reject, signal.reason);
    const settle = (id: number, reply: Reply): void => worker.postMessage(JSON.stringify({ id, ...reply }));

    const receive = async (message: GuestMessage): Promise<Reply | void> => {
      switch (message.type) {
        case "loaded":
          return void (phase = "running");
        case "log":
          return world.log(String(message.text));
        case "sleep":
          return void timers.push(setTimeout(settle, Math.min(Number(message.ms) || 0, limits.runMs), message.id, {}));
        case "returned":
          return end(resolve, decode(message.value));
        case "threw":
          return end(reject, new Stopped("threw", String(message.text)));
        case "call":
          try {
            if (phase !== "running") throw new Error("Module-level code cannot make effects.");
            const make = await world.admit(String(message.effect), [...(decode(message.args) as unknown[])]);
            if (phase !== "running") return;
            const result = make();
            if (!isThenable(result)) return success(result);
            return void result.then(success, failure).then((reply) => settle(message.id, reply));
          } catch (error) {
            return failure(error);
          }
      }
    };
    const onEvent = async (event: SandboxEvent): Promise<void> => {
      if (phase === "over") return;
      if ("limit" in event) {
        const bytes = limits[`${event.limit}Bytes`];
        return end(reject, new Stopped(event.limit, `The program passed its ${event.limit} limit of ${bytes} bytes.`));
      }
      try {
        replies.postMessage(JSON.stringify((await receive(JSON.parse(event.text) as GuestMessage)) ?? {}));
        Atomics.store(replied, 0, 1);
        Atomics.notify(replied, 0);
      } catch (error) {
        end(reject, error);
      }
    };
    signal.addEventListener("abort", abort);
    worker.on("message", AsyncResource.bind(onEvent));
    worker.on("error", (error) => end(reject, new Stopped("threw", `The sandbox failed: ${error.message}`)));
  });
}

function success(value: unknown): Reply {
  try {
    return { value: encode(value) };
  } catch (error) {
    return failure(error);
  }
}

/** Only an error's name, message and code enter the sandbox. Its other properties may hold a layer's secrets. */
function failure(error: unknown): Reply {
  return {
    error: encode(error instanceof Error ? error : new Error(typeof error === "string" ? error : "It failed.")),
  };
}
