// Gets each entry's proof: from the cache, from a thread that works beside the type checker, or here.
import os from "node:os";
import { attempt } from "../../attempt.js";
import type { GlobalId } from "../../ir/nodes.js";
import type { Entry, Global, Program } from "../../ir/program.js";
import { mentionedGlobals } from "../../ir/walk.js";
import type { Proof } from "../../kernel/proof.js";
import { z3 } from "../../smt/z3.js";
import type { ProofCache } from "../cache.js";
import { outcomeOf } from "./outcome.js";
import { ProvingThread } from "./thread.js";

/** Fewer entries than this are proved before a thread would have paid for its start. */
const MANY = 10;

export class Proofs {
  private readonly cached = new Map<Entry, Proof | undefined>();
  private thread: ProvingThread | undefined;

  /** `isBusy` says that the caller has work of its own to do between `begin` and `of`. */
  constructor(
    private readonly entries: Entry[],
    private readonly program: Program,
    private readonly cache: ProofCache | undefined,
    private readonly isBusy: boolean,
  ) {
    // These are known to miss without the whole-program index, so Z3 can start while that is made.
    this.hireFor(entries.filter((entry) => !attempt(() => cache?.hasSeen(entry))));
  }

  begin(): void {
    // Lowered whatever is cached, since how the checker spells a type depends on what it was asked before.
    const globals = reachedFrom(this.entries, this.program);
    for (const entry of this.entries)
      this.cached.set(
        entry,
        attempt(() => this.cache?.get(entry)),
      );
    const missed = this.entries.filter((entry) => !this.cached.get(entry));
    this.hireFor(missed);
    this.thread?.send({ entries: missed, globals });
  }

  of(entry: Entry, onQuery: () => void): Proof {
    const cached = this.cached.get(entry);
    if (cached) return cached;
    const { proof, isLasting } =
      this.thread?.outcomeOf(entry, onQuery) ?? outcomeOf(entry, this.program, z3(), onQuery);
    if (isLasting) this.cache?.set(entry, proof);
    return proof;
  }

  end(): void {
    this.thread?.stop();
  }

  private hireFor(work: Entry[]): void {
    if (this.isBusy && work.length >= MANY && os.availableParallelism() > 1)
      this.thread ??= attempt(() => new ProvingThread());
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
