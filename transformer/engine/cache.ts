// The proof cache. A proof is a function of the prover, the entry's IR and the globals that it read. The first two
// name a file; the file lists proofs with a digest of each global read, and a proof is reused only if all still match.
import { attempt } from "../attempt.js";
import { sha256 } from "../files.js";
import type { GlobalId } from "../ir/nodes.js";
import type { Entry, Program } from "../ir/program.js";
import { memoised } from "../memoised.js";
import type { Proof } from "../kernel/proof.js";
import type { Store } from "./store.js";

export interface ProofCache {
  /** False only if `get` would miss. It reads no global. */
  hasSeen(entry: Entry): boolean;
  get(entry: Entry): Proof | undefined;
  set(entry: Entry, proof: Proof): void;
}

interface Stored {
  reads: [GlobalId, digest: string][];
  proof: Proof;
}

/** Per entry, so that switching between branches or undoing an edit is a hit. */
const MAX_PROOFS = 4;

export function proofCache(store: Store, program: Program): ProofCache {
  const digestOf = memoised((id: GlobalId) => sha256(JSON.stringify(program.global(id))));
  const isCurrent = ({ reads }: Stored): boolean =>
    attempt(() => reads.every(([id, digest]) => digestOf(id) === digest)) ?? false;

  const slotOf = memoised((entry: Entry) => store.slot<Stored[]>("proof", entry));

  return {
    hasSeen: (entry) => slotOf(entry).exists(),
    get(entry) {
      const slot = slotOf(entry);
      const hit = slot.read()?.find(isCurrent);
      if (hit) slot.touch();
      return hit?.proof;
    },
    set(entry, proof) {
      const slot = slotOf(entry);
      const reads = proof.globals.map((id): [GlobalId, string] => [id, digestOf(id)]);
      slot.write([{ reads, proof }, ...(slot.read() ?? [])].slice(0, MAX_PROOFS));
    },
  };
}
