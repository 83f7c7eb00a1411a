// IR as text that comments and line endings do not change, for digests.
import { memoised } from "../memoised.js";
import type { Span } from "./nodes.js";

// Quotes inside a string are escaped, so only real properties can match these.
const SPAN = /\{"file":"(?:[^"\\]|\\.)*","start":\d+,"length":\d+,"line":\d+,"column":\d+\}/g;
const ID = /"(?:id|global|owner)":"[^"#]*#[^"]*@\d[^"]*/g;

export function withoutSpans(ir: unknown): string {
  return JSON.stringify(ir).replace(SPAN, "0");
}

/** In JSON text, puts what `change` gives in the place of each span. */
export function replaceSpans(json: string, change: (span: Span) => unknown): string {
  return json.replace(SPAN, (span) => JSON.stringify(change(JSON.parse(span) as Span)));
}

/** The id of a variable that is not top-level holds its offset, which a comment moves. This numbers them instead. */
export function withoutOffsets(json: string): string {
  let count = 0;
  const ordinal = memoised(() => `@${count++}`);
  return json.replace(ID, (id) => id.replace(/(?<=#.*)@\d+/g, ordinal));
}
