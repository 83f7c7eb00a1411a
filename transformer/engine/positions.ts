// Carries a proof over to code that has only moved, as when a comment is added above it.
//
// Sound because the prover uses a position only to tell places apart, by their start, their extent or their line, and
// to name them. A proof is moved only if the same places coincide as before, and its words name none.
import { sha256 } from "../files.js";
import type { Span } from "../ir/nodes.js";
import { placeOf } from "../ir/spelling.js";
import { replaceSpans } from "../ir/text.js";
import type { Proof } from "../kernel/proof.js";

/** An entry or a global, taken apart. */
export interface Parts {
  /** A digest of all but the positions. */
  shape: string;
  /** A digest of the positions. */
  layout: string;
  spans: Span[];
}

/** How a proof's spans are found among those of the code that it read. */
export interface Anchors {
  coincidences: string;
  /** For each span of the proof, in order. Those of the prelude have none, and stay. */
  indices: (number | null)[];
}

const NAMES_A_PLACE = /\.\w+:\d|\bline \d|"line":/;

export function partsOf(ir: unknown): Parts {
  const spans: Span[] = [];
  const shape = replaceSpans(JSON.stringify(ir), (span) => (spans.push(span), [span.file]));
  return { shape: sha256(shape), layout: sha256(JSON.stringify(spans)), spans };
}

/** For each key, where it first comes. */
function firstIndices(keys: string[]): Map<string, number> {
  const first = new Map<string, number>();
  for (const [index, key] of keys.entries()) if (!first.has(key)) first.set(key, index);
  return first;
}

function coincidencesOf(spans: Span[]): string {
  const aspects = [placeOf, ({ file, start }: Span) => `${file}:${start}`, ({ file, line }: Span) => `${file}:${line}`];
  const classes = aspects.map((aspect) => {
    const keys = spans.map(aspect);
    const first = firstIndices(keys);
    return keys.map((key) => first.get(key));
  });
  return sha256(JSON.stringify(classes));
}

/** Nothing if the proof cannot be moved. A failure never is: the order of its messages goes by their lines. */
export function anchorsOf(proof: Proof, spans: Span[]): Anchors | undefined {
  if (proof.verdict !== "proved") return undefined;
  const own: Span[] = [];
  const words = replaceSpans(JSON.stringify(proof), (span) => own.push(span));
  // A contract's argument is the user's data, even if it looks like a span.
  if (NAMES_A_PLACE.test(words + JSON.stringify([proof.contracts, proof.policies]))) return undefined;
  const [first, files] = [firstIndices(spans.map(placeOf)), new Set(spans.map(({ file }) => file))];
  if (own.some((span) => files.has(span.file) && !first.has(placeOf(span)))) return undefined;
  return { coincidences: coincidencesOf(spans), indices: own.map((span) => first.get(placeOf(span)) ?? null) };
}

/** `spans` are those of code with the shape that the proof read. */
export function moved(proof: Proof, { coincidences, indices }: Anchors, spans: Span[]): Proof | undefined {
  if (coincidencesOf(spans) !== coincidences) return undefined;
  let next = 0;
  return JSON.parse(replaceSpans(JSON.stringify(proof), (span) => spans[indices[next++] ?? -1] ?? span)) as Proof;
}
