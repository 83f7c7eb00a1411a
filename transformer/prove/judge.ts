// Decides one obligation: a quick proof, a short counterexample, a deep proof, a long counterexample, in that order.
import type { Run } from "../evaluate/run.js";
import type { Answer } from "../smt/check.js";
import { and, any } from "../smt/logic.js";
import { FALSE } from "../smt/term.js";
import type { Asker } from "./ask.js";
import type { Search } from "./counterexample.js";
import type { Goal } from "./goals.js";
import type { Violation } from "./occurrences.js";
import type { Obligation } from "./proof.js";

export type Judgement = Pick<Obligation, "verdict" | "at" | "reason" | "counterexample">;

/** More violations than this are asked about together. */
const BATCHES = 8;

interface Open {
  readonly violation: Violation;
  readonly answer: Answer;
}

/** The first violation that is not shown to be impossible. */
function firstOpen(asker: Asker, violations: readonly Violation[], deep: boolean): Open | undefined {
  const live = violations.filter(({ formula }) => formula !== FALSE);
  const size = Math.ceil(live.length / BATCHES);
  for (let i = 0; i < live.length; i += size) {
    const batch = live.slice(i, i + size);
    const answer = asker.thoroughly(any(batch.map(({ formula }) => formula)), deep);
    if (answer.is === "unsat") continue;
    const open = batch.length === 1 ? { violation: batch[0]!, answer } : firstOpen(asker, batch, deep);
    if (open) return open;
  }
  return undefined;
}

function reasonFor(run: Run, { violation, answer }: Open): string {
  const loops = run.steps.find(({ step }) => step === violation.call)?.loops ?? [];
  const guard = "Check the claim's own condition just before the call, on the very values that are passed.";
  if (answer.is === "unknown") return `Neither proved nor refuted: ${answer.why}. ${guard}`;
  if (loops.some((loop) => loop.recursive)) {
    return "The call is in a recursion of unknown depth, where totals and order are not followed. Write it as a loop, or pass it a constant depth.";
  }
  if (run.m.contested.length > 0) {
    return "Tasks that overlap share state here, and it may change at any `await`. Check and update it before the task's first `await`, or keep it local.";
  }
  if (loops.length > 0) {
    return `No invariant of the loop at line ${loops.at(-1)!.span.line} shows it, and no run was found that breaks it. ${guard} For a limit, keep a running total.`;
  }
  return `It depends on a value that the prover does not model exactly, and replay did not confirm the run that seemed to break it. ${guard}`;
}

export function judge(goal: Goal, run: Run, asker: Asker, search: Search): Judgement {
  if (!firstOpen(asker, goal.violations(), false)) return { verdict: "proved" };
  const short = search.short(goal.id, run.m.loops.length > 0 || run.m.lessons.recursive.size > 0);
  if (short) return { verdict: "refuted", ...short };

  const open = firstOpen(asker, goal.violations(asker), true);
  if (!open) return { verdict: "proved" };
  const { formula, hints = [], call } = open.violation;
  const long = [...new Set([and(formula, ...hints), formula])].reduce<ReturnType<Search["from"]>>(
    (found, each) => found ?? search.from(goal.id, run, each),
    undefined,
  );
  return long ? { verdict: "refuted", ...long } : { verdict: "unknown", at: call?.span, reason: reasonFor(run, open) };
}
