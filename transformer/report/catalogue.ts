// Every kind of finding, with its code. Codes are stable: add to the list, and never renumber it.
import type { Span } from "../ir/nodes.js";
import type { Counterexample } from "../kernel/proof.js";

export const CATALOGUE = {
  refuted: { code: 990001, title: "A concrete run breaks an obligation" },
  unknown: { code: 990002, title: "An obligation is neither proved nor refuted" },
  unsupported: { code: 990003, title: "Reachable code could act unseen" },
  malformed: { code: 990004, title: "A guarantee or a layer is not well formed" },
  vacuous: { code: 990005, title: "The proof would hold only because its assumptions cannot" },
  crash: { code: 990006, title: "The prover or the solver failed" },

  idle: { code: 990010, title: "A guarantee ranges over no reachable call" },
  unconstrained: { code: 990011, title: "Nothing is promised about a reachable effect" },
  recommended: { code: 990012, title: "A contract that a layer recommends is not stated" },
  trivial: { code: 990013, title: "A guarantee would hold of any program" },

  option: { code: 990020, title: "A plugin option is unknown or has the wrong type" },
  unmatched: { code: 990021, title: "An item of an option matches nothing" },
  setup: { code: 990022, title: "The plugin is not set up as a program transformer" },
  key: { code: 990023, title: "A key cannot be used" },
  duplicate: { code: 990024, title: "Two trusted effects, contracts or states have one name" },
  unattested: { code: 990025, title: "The build's output gets no attestation" },
} as const;

export type FindingKind = keyof typeof CATALOGUE;

/** Something to tell the user, before any host has given it a format. */
export interface Finding {
  kind: FindingKind;
  severity: "error" | "warning";
  message: string;
  /** Further lines, shown indented. */
  details: string[];
  span: Span;
  related: { message: string; span: Span }[];
  counterexample?: Counterexample;
}

/** The user's set-up is wrong, so nothing can be proved. The message names the fix. */
export class ConfigurationError extends Error {
  constructor(
    readonly kind: "option" | "unmatched" | "setup" | "key" | "duplicate",
    message: string,
  ) {
    super(message);
  }
}

export const PLUGIN_EXAMPLE =
  '{ "transform": "ts-surety/transformer", "transformProgram": true, "trusted": ["./src/trusted"] }';

export const NEEDS_TRANSFORM_PROGRAM =
  'ts-surety must run as a program transformer. Add "transformProgram": true to its entry in the tsconfig\'s "plugins".';

export function crashMessage(subject: string, error: unknown): string {
  const cause = error instanceof Error ? error.message : String(error);
  return `ts-surety failed while checking ${subject}, so it is not proved: ${cause}`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** Escapes control and invisible characters, so that a user's text cannot steer a terminal or forge a log line. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}
