// The proof cache. A proof is a function of the prover, the entry's IR and the globals that it read. The first two
// name a file; the file lists proofs with a digest of each global read, and a proof is reused only if all still match.
// The digests leave out positions, which positions.ts answers for.
import { attempt } from "../attempt.js";
import { sha256 } from "../files.js";
import type { GlobalId, Span } from "../ir/nodes.js";
import type { Entry, Program } from "../ir/program.js";
import { memoised } from "../memoised.js";
import type { Proof } from "../kernel/proof.js";
import { type Anchors, anchorsOf, moved, type Parts, partsOf } from "./positions.js";
import type { Store } from "./store.js";

export interface ProofCache {
  /** False only if `get` would miss. It reads no global. */
  hasSeen(entry: Entry): boolean;
  get(entry: Entry): Proof | undefined;
  set(entry: Entry, proof: Proof): void;
}

interface Stored {
  reads: [GlobalId, shape: string][];
  /** A digest of where the entry and those globals were. */
  layout: string;
  anchors?: Anchors;
  proof: Proof;
}

/** Per entry, so that switching between branches or undoing an edit is a hit. */
const MAX_PROOFS = 4;

const layoutOf = (code: Parts[]): string => sha256(code.map(({ layout }) => layout).join());
const spansOf = (code: Parts[]): Span[] => code.flatMap(({ spans }) => spans);

export function proofCache(store: Store, program: Program): ProofCache {
  const ofEntry = memoised((entry: Entry) => partsOf(entry));
  const ofGlobal = memoised((id: GlobalId) => partsOf(program.global(id)));
  const codeOf = (entry: Entry, { globals }: Proof): Parts[] => [ofEntry(entry), ...globals.map(ofGlobal)];
  const slotOf = memoised((entry: Entry) => store.slot<Stored[]>("proof", ofEntry(entry).shape));

  const reuse = (entry: Entry, { reads, layout, anchors, proof }: Stored): Proof | undefined => {
    if (!reads.every(([id, shape]) => ofGlobal(id).shape === shape)) return undefined;
    const code = codeOf(entry, proof);
    return layoutOf(code) === layout ? proof : anchors && moved(proof, anchors, spansOf(code));
  };

  return {
    hasSeen: (entry) => slotOf(entry).exists(),
    get(entry) {
      const slot = slotOf(entry);
      for (const stored of slot.read() ?? []) {
        const proof = attempt(() => reuse(entry, stored));
        if (!proof) continue;
        slot.touch();
        return proof;
      }
      return undefined;
    },
    set(entry, proof) {
      const [slot, code] = [slotOf(entry), codeOf(entry, proof)];
      const reads = proof.globals.map((id): [GlobalId, string] => [id, ofGlobal(id).shape]);
      const stored = { reads, layout: layoutOf(code), anchors: anchorsOf(proof, spansOf(code)), proof };
      slot.write([stored, ...(slot.read() ?? [])].slice(0, MAX_PROOFS));
    },
  };
}
