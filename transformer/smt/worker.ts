// The thread that holds Z3. Each request gets exactly one reply, and a death is replied to as well,
// because the thread that asked is blocked and cannot hear this one's events.
import { type MessagePort, workerData } from "node:worker_threads";
import { loadZ3, type Z3 } from "./load.js";

export interface WorkerData {
  port: MessagePort;
  /** Set to 1 once a reply is on the port. */
  replied: Int32Array;
}

export interface Request {
  /** Whether to start from a new context. */
  fresh: boolean;
  script: string;
}

/** `bytes` is how much of its memory Z3 holds. */
export type Reply = { output: string; failed: boolean; bytes: number } | { crash: string };

const SETTINGS = {
  // In megabytes: Z3 gives up by itself before its fixed 2 GiB are gone.
  memory_max_size: "1536",
  // Otherwise `get-value` turns it on for each term, and so forgets the subterms that it has evaluated.
  "model_evaluator.completion": "true",
  warning: "false",
};

const { port, replied } = workerData as WorkerData;

function reply(message: Reply): void {
  port.postMessage(message);
  Atomics.store(replied, 0, 1);
  Atomics.notify(replied, 0);
}

function newContext(z3: Z3): number {
  // `set-option` writes process-wide parameters, which outlive their context.
  z3._Z3_global_param_reset_all();
  for (const setting of Object.entries(SETTINGS)) z3.ccall("Z3_global_param_set", null, ["string", "string"], setting);
  const context = z3._Z3_mk_context_rc(0);
  z3._set_noop_error_handler(context);
  return context;
}

function evaluate(z3: Z3, context: number, script: string): Reply {
  // On the heap, since `ccall` would copy a string to the stack.
  const text = Buffer.from(`${script}\0`);
  const address = z3._malloc(text.length);
  z3.HEAPU8.set(text, address);
  const output = z3.ccall("Z3_eval_smtlib2_string", "string", ["number", "number"], [context, address]);
  z3._free(address);
  return { output, failed: z3._Z3_get_error_code(context) !== 0, bytes: Number(z3._Z3_get_estimated_alloc_size()) };
}

async function serve(): Promise<void> {
  const z3 = await loadZ3();

  // WebAssembly compiles each function at its first call, so do the common ones before anyone waits.
  let context = newContext(z3);
  evaluate(z3, context, "(declare-const x Real)(push)(assert (< 0 x 1))(check-sat)");

  port.on("message", ({ fresh, script }: Request) => {
    if (fresh) {
      z3._Z3_del_context(context);
      context = newContext(z3);
    }
    reply(evaluate(z3, context, script));
  });
}

let cause = "it exited";

function die(error: unknown): never {
  cause = error instanceof Error ? error.message : String(error);
  process.exit(1);
}

process.on("exit", () => reply({ crash: cause }));
process.on("uncaughtException", die);
serve().catch(die);
