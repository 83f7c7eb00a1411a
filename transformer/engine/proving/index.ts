// Gets each entry's proof: from the cache, from threads that work beside the type checker, or here.
import os from "node:os";
import { attempt } from "../../attempt.js";
import type { GlobalId } from "../../ir/nodes.js";
import type { Entry, Global, Program } from "../../ir/program.js";
import { mentionedGlobals } from "../../ir/walk.js";
import type { Proof } from "../../kernel/proof.js";
import { z3 } from "../../smt/z3.js";
import type { ProofCache } from "../cache.js";
import { outcomeOf } from "./outcome.js";
import { ProvingThreads } from "./threads.js";

/** Fewer entries than this are proved before a thread would have paid for its start. */
const MANY = 10;
/** Each thread compiles the prover for itself, which takes about as long as proving this many entries. */
const ENTRIES_PER_THREAD = 60;
/** Room for a thread's heap and its Z3. A container may see far more cores than it has memory for. */
const BYTES_PER_THREAD = 2 ** 30;

/** How many threads are worth having for so many entries, if `busy` cores have other work. */
function threadsFor(entries: number, busy: number): number {
  const cores = os.availableParallelism();
  if (entries < MANY || cores === 1) return 0;
  const memory = Math.min(process.constrainedMemory() || Infinity, os.totalmem());
  return Math.max(1, Math.floor(Math.min(cores - busy, entries / ENTRIES_PER_THREAD, memory / BYTES_PER_THREAD)));
}

export class Proofs {
  private readonly cached = new Map<Entry, Proof | undefined>();
  private readonly threads = new ProvingThreads();

  constructor(
    private readonly entries: Entry[],
    private readonly program: Program,
    private readonly cache: ProofCache | undefined,
  ) {
    // These are known to miss without the whole-program index, so threads can start while that is made.
    this.threads.hire(threadsFor(entries.filter((entry) => !attempt(() => cache?.hasSeen(entry))).length, 1));
  }

  /** Gives the globals that the entries reach. The caller has work of its own to do between this and `of`. */
  begin(): Global[] {
    // Lowered whatever is cached, since how the checker spells a type depends on what it was asked before.
    const globals = reachedFrom(this.entries, this.program);
    for (const entry of this.entries)
      this.cached.set(
        entry,
        attempt(() => this.cache?.get(entry)),
      );
    const missed = this.entries.filter((entry) => !this.cached.get(entry));
    this.threads.hire(threadsFor(missed.length, 1));
    this.threads.send({ entries: missed, globals });
    return [...globals.values()];
  }

  of(entry: Entry, onQuery: () => void): Proof {
    const cached = this.cached.get(entry);
    if (cached) return cached;
    // This thread only waits from here on, so its core is free.
    this.threads.hire(threadsFor(this.threads.untaken, 0));
    const { proof, isLasting } =
      this.threads.outcomeOf(entry, onQuery) ?? outcomeOf(entry, this.program, z3(), onQuery);
    if (isLasting) this.cache?.set(entry, proof);
    return proof;
  }

  end(): void {
    this.threads.stop();
  }
}

/** A global that cannot be lowered is left out. It fails only a proof that reads it. */
function reachedFrom(entries: Entry[], program: Program): Map<GlobalId, Global> {
  const ids = new Set(mentionedGlobals(entries));
  const globals = new Map<GlobalId, Global>();
  for (const id of ids) {
    const global = attempt(() => program.global(id));
    if (global) globals.set(id, global);
    for (const next of mentionedGlobals(global)) ids.add(next);
  }
  return globals;
}
