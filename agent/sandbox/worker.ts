// The thread of one run: a fresh QuickJS in a WebAssembly memory of its own, and two functions that lead out of it.
import fs from "node:fs";
import { createRequire } from "node:module";
import { parentPort, receiveMessageOnPort, workerData, type MessagePort } from "node:worker_threads";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSSyncVariant } from "quickjs-emscripten-core";
import type { GuestMessage } from "../protocol.js";
import type { Limits } from "../types.js";
import { charge, type Account } from "./memory.js";
import { NodeBuiltins } from "./node.js";

export interface SandboxData {
  program: string;
  limits: Limits;
  account: Account;
  /** Carries the reply to each message, while this thread waits on `replied`. */
  replies: MessagePort;
  replied: Int32Array;
}

/** A message of the guest, or the limit that it has reached. */
export type SandboxEvent = { text: string } | { limit: "memory" | "output" };

const PAGE = 2 ** 16;
const INITIAL_PAGES = 256;
const STACK_BYTES = 2 ** 20;

const { program, limits, account, replies, replied } = workerData as SandboxData;
const host = parentPort!;
const load = createRequire(import.meta.url);
let outputBytes = 0;

/** Ends the thread, so that the program cannot catch a limit as it would an error. */
function stop(limit: "memory" | "output"): never {
  host.postMessage({ limit } satisfies SandboxEvent);
  process.exit();
}

function hold(bytes: number): void {
  if (charge(account, bytes) > limits.memoryBytes) stop("memory");
}

function toHost(text: string): string {
  outputBytes += Buffer.byteLength(text);
  if (outputBytes > limits.outputBytes) stop("output");
  Atomics.store(replied, 0, 0);
  host.postMessage({ text } satisfies SandboxEvent);
  while (Atomics.load(replied, 0) === 0) Atomics.wait(replied, 0, 0);
  return receiveMessageOnPort(replies)!.message as string;
}

declare const WebAssembly: { Memory: new (pages: object) => { grow(pages: number): number } };

function boundedMemory(): object {
  const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: Math.floor(limits.memoryBytes / PAGE) });
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    hold(Math.floor(pages) * PAGE);
    try {
      return grow(pages);
    } catch {
      return stop("memory");
    }
  };
  return memory;
}

async function main(): Promise<void> {
  const { default: variant } = load("@jitl/quickjs-wasmfile-release-sync") as { default: QuickJSSyncVariant };
  const bounded = newVariant(variant, { wasmMemory: boundedMemory() as never });
  const vm = (await newQuickJSWASMModuleFromVariant(bounded)).newContext();
  vm.runtime.setMaxStackSize(STACK_BYTES);
  const bundle = fs.readFileSync(load.resolve("#sandbox-guest"), "utf8");
  const guest = vm.unwrapResult(vm.evalCode(`(() => {${bundle}\nreturn guest;})()`));
  const enter = (name: string, text: string, ...before: (typeof guest)[]): void => {
    vm.newString(text).consume((last) => vm.unwrapResult(vm.callMethod(guest, name, [...before, last])).dispose());
    vm.unwrapResult(vm.runtime.executePendingJobs());
  };
  const node = new NodeBuiltins(
    {
      log: (text) => toHost(JSON.stringify({ type: "log", text } satisfies GuestMessage)),
      fire: (timer) => enter("wake", String(timer)),
      needs: (bytes, isKept) => (isKept ? hold(bytes) : bytes > limits.memoryBytes && stop("memory")),
    },
    limits.memoryBytes,
  );
  const toNode = (text: string): string => JSON.stringify(node.call(...(JSON.parse(text) as [string, unknown])));
  host.on("message", (text: string) => {
    charge(account, -text.length);
    enter("settle", text);
  });
  const channels = [toHost, toNode].map((to) =>
    vm.newFunction(to.name, (text) => vm.newString(to(vm.getString(text)))),
  );
  enter("start", `[${JSON.stringify(node.rows)},${program}]`, ...channels);
}

// This thread's frames and warnings say nothing of the program, and a warning would put its text on the terminal.
Error.stackTraceLimit = 0;
process.removeAllListeners("warning");
void main();
