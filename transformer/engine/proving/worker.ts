// A thread that proves while the compiler's own checks types. It takes entries until none is left, and replies for each.
import { type MessagePort, workerData } from "node:worker_threads";
import type { GlobalId } from "../../ir/nodes.js";
import type { Entry, Global } from "../../ir/program.js";
import { z3 } from "../../smt/z3.js";
import { type Outcome, outcomeOf } from "./outcome.js";

export interface WorkerData {
  port: MessagePort;
  /** Counts queries and replies, for a thread that is blocked and cannot hear events. */
  pulse: Int32Array;
  /** Counts the entries that any of the threads has taken. */
  taken: Int32Array;
}

export interface Batch {
  entries: Entry[];
  globals: Map<GlobalId, Global>;
}

export interface Reply {
  index: number;
  outcome: Outcome | undefined;
}

const { port, pulse, taken } = workerData as WorkerData;

function beat(): void {
  Atomics.add(pulse, 0, 1);
  Atomics.notify(pulse, 0);
}

/** Nothing if the prover crashed or asked for a global that was not sent. The sender then proves the entry itself. */
function tryEntry(entry: Entry, globals: Batch["globals"]): Outcome | undefined {
  let isComplete = true;
  const global = (id: GlobalId): Global => {
    if (globals.has(id)) return globals.get(id)!;
    isComplete = false;
    throw new Error(`${id} was not sent.`);
  };
  try {
    const outcome = outcomeOf(entry, { global }, z3(), beat);
    return isComplete ? outcome : undefined;
  } catch {
    return undefined;
  }
}

port.on("message", ({ entries, globals }: Batch) => {
  for (let index; (index = Atomics.add(taken, 0, 1)) < entries.length;) {
    port.postMessage({ index, outcome: tryEntry(entries[index]!, globals) } satisfies Reply);
    beat();
  }
});
