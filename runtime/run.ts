// A run is one call of an entry. It is open until the entry settles.
import { messageOf, SuretyError } from "./error.js";
import { preflight } from "./identifiers.js";
import type { Call, Plan, Run, Watcher } from "./model.js";
import { registry } from "./registry.js";
import { isThenable } from "./values.js";

const { currentRun } = registry;

/**
 * Calls `body` inside a new run. `isAsync` says that the caller expects a promise, so the preflight may wait.
 * `admit` is called just before the run opens, and gives its plan.
 */
export function inRun(plan: Plan, body: () => unknown, isAsync: boolean, admit = (): Plan => plan): unknown {
  const ready = plan.receipt?.preflight.length ? currentRun.run(undefined, preflight, plan, isAsync) : undefined;
  return ready ? ready.then(() => open(admit(), body)) : open(admit(), body);
}

/** A run inside the current one, if there is one. Whoever makes it must close it. */
export function newRun(plan: Plan): Run {
  const monitors = plan.rules.map(({ rule }) => rule.open());
  const parent = currentRun.getStore();
  return { plan, parent, monitors, closed: false, failure: undefined, lastPassage: undefined, passages: undefined };
}

function open(plan: Plan, body: () => unknown): unknown {
  const run = newRun(plan);
  const returned = (value: unknown): unknown => {
    closeRun(run, undefined);
    return value;
  };
  const threw = (error: unknown): never => {
    closeRun(run, { cause: error });
    throw error;
  };
  return currentRun.run(run, () => {
    let result: unknown;
    try {
      result = body();
      if (isThenable(result)) return Promise.resolve(result).then(returned, threw);
    } catch (error) {
      threw(error);
    }
    return returned(result);
  });
}

/** Throws if the run has failed, or fails now by how it ends. */
export function closeRun(run: Run, thrown: { cause: unknown } | undefined): void {
  run.closed = true;
  for (let index = 0; !run.failure && index < run.monitors.length; index++) {
    try {
      run.monitors[index]!.end?.(thrown !== undefined);
    } catch (error) {
      const contract = run.plan.rules[index]!.contract.describe();
      const message = `${run.plan.name} broke ${contract}. When it ${thrown ? "threw" : "returned"}, ${messageOf(error)}.`;
      fail(run, new SuretyError("guarantee", message, thrown));
    }
  }
  // A timer or a socket made during the run can keep it alive, so let go of what the monitors hold.
  run.monitors = [];
  run.lastPassage = run.passages = undefined;
  if (run.failure) throw run.failure;
}

/** A broken guarantee means that a proof was wrong, so no enclosing run can rely on its own either. */
function fail(innermost: Run, failure: SuretyError): SuretyError {
  for (let run: Run | undefined = innermost; run; run = run.parent) run.failure ??= failure;
  return failure;
}

/** For a call that was made in time and has had to wait. Its run may have ended since, but must not have failed. */
export function demandUnfailed(innermost: Run): void {
  for (let run: Run | undefined = innermost; run; run = run.parent) if (run.failure) throw run.failure;
}

/** Shows a call to the monitors of a run and of all that enclose it. Throws if one refuses. */
export function startCall(call: Call): void {
  const { starts } = call.passage;
  let index = 0;
  try {
    for (; index < starts.length; index++) starts[index]!.monitor.start!(call);
  } catch (error) {
    throw fail(call.passage.run, wouldBreak(starts[index]!, call, error));
  }
}

function wouldBreak({ run, contract }: Watcher, { effect: { name }, args }: Call, error: unknown): SuretyError {
  const message = `${run.plan.name} would break ${contract.describe()}. ${name} was refused: ${messageOf(error)}.`;
  return new SuretyError("guarantee", message, { call: { effect: name, args } });
}

export function settleCall(call: Call, outcome: "returned" | "threw"): void {
  call.outcome = outcome;
  const { settles } = call.passage;
  for (let index = 0; index < settles.length; index++)
    if (!settles[index]!.run.closed) settles[index]!.monitor.settle!(call);
}
