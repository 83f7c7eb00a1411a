import type { Span } from "../ir/nodes.js";

export type Rule =
  "identifiers" | "impossible" | "unreadable" | "impure" | "unselected" | "duplicate" | "outside-entry";

export interface LintFinding {
  rule: Rule;
  /** Whole sentences: what is wrong, then the way out. */
  message: string;
  span: Span;
}
