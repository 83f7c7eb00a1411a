// What the kernel accepted, in the program's own terms.
import type { Task } from "../claims/demands.js";
import type { Goals } from "../claims/goals.js";
import type { Loop } from "../evaluate/trace.js";
import type { Span } from "../ir/nodes.js";
import type { Invariant, Lemma, Step } from "../kernel/certificate.js";
import type { Kernel } from "../kernel/kernel.js";
import { SHARED, TOTAL } from "../kernel/rules.js";
import { LimitExceeded } from "../limit.js";
import { all } from "../smt/logic.js";
import { substitution } from "../smt/substitute.js";
import { FALSE, isConstant, type Term, TRUE } from "../smt/term.js";
import { showTerm } from "./terms.js";

export interface Explained {
  readonly statements: readonly string[];
  /** As SMT-LIB. Each is unsatisfiable. */
  readonly queries: readonly string[];
}

const at = ({ file, line }: Span): string => `${file}:${line}`;
const theLoop = ({ span }: Loop): string => `the loop at ${at(span)}`;

const isInfinite = ({ value }: Term): boolean => Math.abs(value as number) === Infinity;
const isFiniteness = ({ op, args }: Term): boolean => op === "not" && args[0]!.args.some(isInfinite);

/** Nearly every lemma also says that its numbers are not NaN, or finite, which would bury the rest. */
function apartFromNaN(formula: Term, flags: readonly Term[], nameOf: (term: Term) => string | undefined): string {
  const rest = substitution(
    flags,
    flags.map(() => FALSE),
  )(formula);
  const gist = rest.op === "and" ? all(rest.args.filter((part) => !isFiniteness(part))) : rest;
  return showTerm(gist === TRUE ? formula : gist, nameOf);
}

function invariantText({ rules: { operands } }: Kernel, { loop, formula }: Invariant): string {
  const names = new Map([[loop.counter, "the rounds so far"]]);
  for (const operand of formula.free) {
    const { number, part } = operands.meaningOf(operand) ?? {};
    if (!number) continue;
    names.set(operand, part === "nan" ? `isNaN(${number.name})` : number.name);
    if (!isConstant(number.entry.real)) names.set(number.entry.real, `${number.name} before the loop`);
  }
  const flags = formula.free.filter((free) => operands.meaningOf(free)?.part === "nan");
  return `In each round of ${theLoop(loop)}, ${apartFromNaN(formula, flags, (term) => names.get(term))}`;
}

function acrossPauses(term: Term): string {
  const names = new Map([
    [TOTAL.real, "the claim's total"],
    [SHARED[0].real, "a number that the tasks share"],
    [SHARED[1].real, "another that they share"],
  ]);
  const flags = [TOTAL, ...SHARED].map(({ nan }) => nan);
  return apartFromNaN(term, flags, (part) => names.get(part));
}

function lemmaText(kernel: Kernel, lemma: Lemma): string {
  switch (lemma.rule) {
    case "rounds":
      return invariantText(kernel, lemma);
    case "pauses":
      return `Wherever a task resumes, ${acrossPauses(lemma.formula)}`;
    case "shares":
      return `No task takes more than it has added from ${acrossPauses(lemma.measure)}`;
    case "rising":
      return `No round of ${theLoop(lemma.loop)} makes ${lemma.number.name} smaller${lemma.given === TRUE ? "" : ", in a run that passes the later checks"}`;
    case "sum":
      return `What ${theLoop(lemma.loop)} adds up, leaving out what is negative, never falls`;
  }
}

/** What it means for each formula that the proof cares about to be impossible. */
function meaningsOf({ reader }: Goals, { breaches, gaps, strays }: Task): Map<Term, string> {
  const violations = [...breaches].flatMap(([{ text }, found]) =>
    (found instanceof LimitExceeded ? [] : found)
      .flatMap(({ violations, tallies = [], interleaved }) => [
        ...violations,
        ...[...tallies, ...(interleaved ? [interleaved] : [])].flatMap((tally) => tally.violations),
      ])
      .map(({ formula, call, ending }): [Term, string] => [
        formula,
        `${text} is not broken ${call ? `at ${at(call.span)}` : `when the entry ${ending}`}`,
      ]),
  );
  return new Map([
    ...reader.calls.map(({ step }): [Term, string] => [step.path.term, `The call at ${at(step.span)} is never made`]),
    ...[...gaps, ...reader.gaps].map(({ path, span }): [Term, string] => [
      path.term,
      `The obstacle at ${at(span)} is never reached`,
    ]),
    ...strays.map(({ formula, call }): [Term, string] => [
      formula,
      `The call at ${at(call.span)} does not outlive the run`,
    ]),
    ...violations,
  ]);
}

/** Leaves out what search only ruled out on its way to a candidate. */
export function explainCertificate(kernel: Kernel, goals: Goals, task: Task): Explained[] {
  const meanings = meaningsOf(goals, task);
  const statementsOf = (step: Step): string[] =>
    "lemmas" in step
      ? step.lemmas.map((lemma) => lemmaText(kernel, lemma))
      : step.impossible.flatMap((formula) => meanings.get(formula) ?? []);
  return kernel.certificate
    .map((step) => ({ statements: [...new Set(statementsOf(step))], queries: step.queries.map((query) => query()) }))
    .filter(({ statements }) => statements.length > 0);
}
