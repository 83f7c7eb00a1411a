// Decides one obligation, by turns trying harder for a proof and looking further for a counterexample.
import type { Run } from "../evaluate/run.js";
import type { Answer } from "../smt/check.js";
import { and, any } from "../smt/logic.js";
import { type Depth, FALSE } from "../smt/term.js";
import { type Advice, adviceFor } from "./advice.js";
import type { Asker } from "./search.js";
import type { Search } from "./counterexamples.js";
import type { Goal } from "../claims/goals.js";
import type { Violation } from "../claims/occurrences.js";
import type { Obligation } from "../kernel/proof.js";

export type Judgement = Pick<Obligation, "verdict" | "at" | "reason" | "counterexample">;

/** More violations than this are asked about together. */
const BATCHES = 8;

interface Open {
  readonly violation: Violation;
  readonly answer: Answer;
}

/** The first violation that is not shown to be impossible. */
function firstOpen(asker: Asker, violations: readonly Violation[], depth: Depth): Open | undefined {
  const live = violations.filter(({ formula }) => formula !== FALSE);
  const size = Math.ceil(live.length / BATCHES);
  for (let i = 0; i < live.length; i += size) {
    const batch = live.slice(i, i + size);
    const answer = asker.thoroughly(any(batch.map(({ formula }) => formula)), depth);
    if (answer.is === "unsat") continue;
    const open = batch.length === 1 ? { violation: batch[0]!, answer } : firstOpen(asker, batch, depth);
    if (open) return open;
  }
  return undefined;
}

function reasonFor(run: Run, goal: Goal, { violation, answer }: Open, { loss, guard }: Advice = {}): string {
  if (violation.call && goal.stated?.claims.some(({ kind }) => kind === "onlyEffects")) {
    const { name, unmonitored } = violation.call.effect;
    const what = unmonitored ? `This read of \`process.env\` counts as a call of ${name}, which` : name;
    return `${what} is not listed, and no run was found that gets here. If one can, add it to \`onlyEffects\`.`;
  }
  const loops = run.steps.find(({ step }) => step === violation.call)?.loops ?? [];
  const check = "Check the claim's own condition just before the call, on the very values that are passed.";
  // Only a guard that works shows that the loss is the whole cause.
  const saying = (cause: string, remedy: string): string =>
    (guard ? [loss ?? cause, guard] : [cause, ...(loss ? [loss] : []), remedy]).join(" ");
  const { call, formula } = violation;
  if (call && formula === call.path.term) {
    const { name, unmonitored } = call.effect;
    const subject = unmonitored
      ? `This read of \`process.env\` counts as a call of ${name}. It`
      : `This call of ${name}`;
    return `${subject} breaks the claim whenever it is reached, and it was not shown to be out of reach. Remove it, or state a guarantee that allows it.`;
  }
  if (answer.is === "unknown") return saying(`Neither proved nor refuted: ${answer.why}.`, check);
  if (loops.some((loop) => loop.recursive)) {
    return saying(
      "The call is in a recursion of unknown depth, where totals and order are not followed.",
      "Write it as a loop, or pass it a constant depth.",
    );
  }
  if (run.m.contested.size > 0) {
    return saying(
      "Tasks that overlap share state here, and it may change at any `await`.",
      "Check and update it before the task's first `await`, or keep it local.",
    );
  }
  if (loops.length > 0) {
    return saying(
      `No invariant of the loop at line ${loops.at(-1)!.span.line} shows it, and no run was found that breaks it.`,
      `${check} For a limit, keep a running total.`,
    );
  }
  return saying(
    "It depends on a value that the prover does not model exactly, and replay did not confirm the run that seemed to break it.",
    check,
  );
}

/** The lengths of loops that are searched after each depth of proof has failed. */
const ROUNDS = [1, 2, 4] as const;

/** Without `search`, nothing is refuted. */
export function judge(goal: Goal, run: Run, asker: Asker, search?: Search): Judgement {
  const hasLoops = run.m.loops.length > 0 || run.m.lessons.recursive.size > 0;
  let violations = goal.violations();
  let open: Open | undefined;
  for (const depth of [0, 1, 2] as const) {
    // From here on, totals get the better guesses that cost queries to find.
    if (depth === 1 && (hasLoops || run.m.contested.size > 0) && goal.stated?.claims.some((claim) => "limit" in claim))
      violations = goal.violations(asker);
    open = firstOpen(asker, violations, depth);
    if (!open) return { verdict: "proved" };
    const short = hasLoops || depth === 1 ? search?.short(goal.id, ROUNDS[depth]) : undefined;
    if (short) return { verdict: "refuted", ...short };
  }
  const { formula, hints = [], call } = open!.violation;
  for (const each of hasLoops ? new Set([and(formula, ...hints), formula]) : []) {
    const long = search?.from(goal.id, run, each);
    if (long) return { verdict: "refuted", ...long };
  }
  const advice = search && call && adviceFor(run.m, search.entry, goal, call, violations, asker);
  return { verdict: "unknown", at: call?.span, reason: reasonFor(run, goal, open!, advice) };
}
