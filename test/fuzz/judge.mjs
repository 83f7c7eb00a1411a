// Holds what the prover said of a program to what Node does with it.
import { dice } from "./dice.mjs";
import { meetsRequires, runOnce } from "./node-run.mjs";
import { breaks } from "./programs.mjs";
import { fromDatum, literal } from "./values.mjs";

const SCHEDULES = 400;
const POLICY = "fx.wipesOnce()";

/** Without the layout that Prettier adds. A space inside a string is not layout. */
const compact = (text) => text.replace(/("(?:\\.|[^"\\])*")|\s|,\s*(?=[\])])/g, "$1");

/** Everything that the program owes, each with a test of whether a run breaks it. */
function duties(program) {
  return [
    ...program.guarantees.map((text) => ({ kind: "guarantee", text, brokenBy: (run) => breaks(run, text) })),
    { kind: "policy", text: POLICY, brokenBy: (run) => breaks(run, POLICY) },
    { kind: "requires", text: "requires of fx.refund", brokenBy: (run) => !run.calls.every(meetsRequires) },
  ];
}

/** The runtime refuses a call that misses its precondition, so nothing is owed of what Node did after one. */
function untilRefusal(run) {
  const refused = run.calls.findIndex((call) => !meetsRequires(call));
  return refused < 0 ? run : { ...run, calls: run.calls.slice(0, refused + 1), ending: undefined };
}

/** Whether Node was seen to break anything that the program owes. */
export function everBroken(program) {
  return duties(program).some((duty) => program.runs.some((run) => duty.brokenBy(untilRefusal(run))));
}

function showRun({ inputs, log }) {
  const aliased = inputs.left && inputs.left === inputs.right ? " (left and right are one object)" : "";
  return [`inputs ${literal(inputs)}${aliased}`, ...log].join("\n  ");
}

/** The counterexample's run in Node, under a schedule that breaks the duty if there is one. */
async function replay(program, duty, counterexample) {
  const script = counterexample.trace.map((step) => ({
    ...step,
    args: fromDatum(step.args),
    result: fromDatum(step.result),
  }));
  const inputs = Object.fromEntries(program.parameters.map((name) => [name, fromDatum(counterexample.inputs[name])]));
  // JSON cannot say that two inputs are one object.
  const mayAlias = inputs.left && literal(inputs.left) === literal(inputs.right);
  const d = dice(program.id, duty.text);
  let run;
  for (let attempt = 0; attempt < SCHEDULES; attempt++) {
    run = await runOnce(program.load, mayAlias && attempt % 2 ? { ...inputs, right: inputs.left } : inputs, d, script);
    if (!run || duty.brokenBy(run)) break;
  }
  return run;
}

/** `{ findings: { kind, about, detail }[], replayed, skipped }` */
export async function judge(program, entry) {
  const result = { findings: [], replayed: 0, skipped: 0 };
  const report = (kind, about, detail) => result.findings.push({ kind, about, detail });
  if (entry.crash) {
    report("crash", "surety check", entry.crash);
    return result;
  }
  if (entry.verdict === "malformed") report("malformed", "the entry", JSON.stringify(entry.problems));

  const owed = duties(program).map((duty) => ({
    ...duty,
    obligations: entry.obligations.filter(
      ({ kind, text }) => kind === duty.kind && (kind !== "guarantee" || compact(text) === compact(duty.text)),
    ),
  }));
  const runs = [...program.runs];
  for (const duty of owed) {
    for (const { counterexample } of duty.obligations.filter(({ verdict }) => verdict === "refuted")) {
      const run = counterexample && (await replay(program, duty, counterexample));
      if (run) runs.push(run);
      if (run && duty.brokenBy(run)) result.replayed++;
      // A counterexample has no place for the module's variables, and a very long one is cut short.
      else if (counterexample && (!run || program.outsideState)) result.skipped++;
      else
        report(
          "false counterexample",
          duty.text,
          `${JSON.stringify(counterexample, (key, value) => (key === "span" ? undefined : value))}\nNode: ${run && showRun(run)}`,
        );
    }
  }

  for (const { kind, text, obligations, brokenBy } of owed) {
    // A precondition or a policy that is left out of the report is said to be out of reach.
    const omitted = entry.verdict === "proved" || (entry.verdict === "refuted" && kind !== "guarantee");
    const proved = obligations.length > 0 ? obligations.every(({ verdict }) => verdict === "proved") : omitted;
    if (!proved && entry.verdict !== "proved") continue;
    const [witness] = runs.filter((run) => brokenBy(untilRefusal(run))).sort((a, b) => a.log.length - b.log.length);
    if (witness) report("wrong proof", text, showRun(witness));
  }
  return result;
}
