// A thread that proves while the compiler's own checks types. It takes entries until none is left, and replies for each.
import { type MessagePort, workerData } from "node:worker_threads";
import { attempt } from "../../attempt.js";
import type { GlobalId } from "../../ir/nodes.js";
import type { Entry, Global, Program } from "../../ir/program.js";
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

/** The globals that were sent. Entries share it, since the prover remembers what it finds of one program's contracts. */
class Sent implements Program {
  isComplete = true;

  constructor(private readonly globals: Batch["globals"]) {}

  global(id: GlobalId): Global {
    if (this.globals.has(id)) return this.globals.get(id)!;
    this.isComplete = false;
    throw new Error(`${id} was not sent.`);
  }
}

/** Nothing if the prover crashed or asked for a global that was not sent. The sender then proves the entry itself. */
function tryEntry(entry: Entry, program: Sent): Outcome | undefined {
  const outcome = attempt(() => outcomeOf(entry, program, z3(), beat));
  return program.isComplete ? outcome : undefined;
}

port.on("message", ({ entries, globals }: Batch) => {
  let program = new Sent(globals);
  for (let index; (index = Atomics.add(taken, 0, 1)) < entries.length;) {
    const outcome = tryEntry(entries[index]!, program);
    // What was found while something went wrong must not reach the next entry.
    if (!outcome?.isLasting) program = new Sent(globals);
    port.postMessage({ index, outcome } satisfies Reply);
    beat();
  }
});
