// What the trusted layers declare, whether or not an entry reads it. Nothing here decides a verdict.
import { Refinements, Restart } from "../evaluate/control/refinements.js";
import { reach } from "../evaluate/data/reach.js";
import type { Meaning } from "../evaluate/effects/claims.js";
import { readGlobal } from "../evaluate/language/globals.js";
import { beforeAnyRun } from "../evaluate/language/loading.js";
import type { Machine } from "../evaluate/machine.js";
import { newMachine } from "../evaluate/run.js";
import type { Value } from "../evaluate/values/types.js";
import type { GlobalId, Span } from "../ir/nodes.js";
import type { Program } from "../ir/program.js";
import { LimitExceeded } from "../limit.js";
import { showSpan } from "../report/diagnostics.js";
import { resetTerms } from "../smt/term.js";

export function valueOfGlobal(m: Machine, id: GlobalId): Value | undefined {
  m.span = m.program.global(id).span;
  return beforeAnyRun(m, () => readGlobal(m, id)).value;
}

/** The effects, contracts and states that a global is, or holds in its properties. */
export function meaningsIn(m: Machine, id: GlobalId): Meaning[] {
  const { alts } = reach(m, [valueOfGlobal(m, id) ?? []], false);
  return [...alts].flatMap((alt) => (alt.kind === "token" ? [alt.meaning as Meaning] : []));
}

export const isOutOfReach = (error: unknown): error is Error =>
  error instanceof LimitExceeded || error instanceof Restart;

/** Takes the place of a machine's table of names. It never has an answer, so every declaration is entered. */
export class Register extends Map<string, Span> {
  readonly places = new Map<string, Map<string, Span>>();

  override set(name: string, span: Span): this {
    this.places.set(name, (this.places.get(name) ?? new Map<string, Span>()).set(showSpan(span), span));
    return this;
  }
}

/** A machine that reads on past a name that is taken. */
export function tolerantMachine(program: Program, declared = new Register()): Machine {
  resetTerms();
  return Object.assign(newMachine(program, new Refinements(), {}), { declared });
}
