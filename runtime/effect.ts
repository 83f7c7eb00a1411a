// The gate that every call of an effect passes. In order: an open run, the receipt, a snapshot of the arguments,
// `requires` and the monitors. From there the call counts, and whatever fails is a call that threw: argument types,
// identifiers, the ledger, the body, the result's type and `ensures`.
import { conform } from "./arguments.js";
import { clearance } from "./clearance.js";
import { clone } from "./clone.js";
import { messageOf, SuretyError, type SuretyErrorCode } from "./error.js";
import type { Args, Call, Callback, EffectRecord } from "./model.js";
import { demandOpen } from "./passage.js";
import { registry, reserveName, seal } from "./registry.js";
import { copyOfResult, faultInResult } from "./results.js";
import { demandUnfailed, settleCall, startCall } from "./run.js";
import type { Effect, EffectSpec } from "./types.js";
import { areScalars, holds, isAsyncFunction, isThenable } from "./values.js";

const { currentRun } = registry;

/**
 * Declares a side effect. The prover never reads `body`; the runtime refuses it without a receipt. Arguments and
 * results are plain data. A generic API is an ordinary helper over an effect.
 *
 * If `body` is an async function, a refusal is a rejection. Otherwise it is thrown.
 *
 * @example
 * export const transfer = effect("bank.transfer", async (payee: string, amount: number) => client.pay(payee, amount), {
 *   requires: (_payee, amount) => amount >= 0,
 * });
 */
export function effect<A extends unknown[], R, const N extends string = string>(
  name: N,
  body: (...args: A) => R,
  spec?: NoInfer<EffectSpec<A, R>>,
): Effect<A, R, N> {
  const record = declare(name, body as Callback, spec as EffectRecord["spec"] | undefined);
  const gate = (...args: Args): unknown => {
    try {
      return admit(record, args);
    } catch (error) {
      if (record.isAsync) return Promise.reject(error);
      throw error;
    }
  };
  Object.defineProperties(gate, { name: { value: name }, length: { value: body.length }, effectName: { value: name } });
  registry.declared.set(`effect ${name}`, gate);
  return seal("effect", record, gate);
}

export function declare(name: string, body: Callback, given: EffectRecord["spec"] | undefined): EffectRecord {
  const spec = { ...given };
  const identifiers = Object.entries(spec.identifiers ?? {});
  for (const [word, identifier] of identifiers) {
    if (["known", "exists", "quiet"].filter((way) => way in identifier).length !== 1) {
      throw new TypeError(`The ${word} identifier of ${name} needs exactly one of known, exists and quiet.`);
    }
  }
  reserveName("effect", name);
  const record = { name, isAsync: isAsyncFunction(body), body, spec, identifiers, required: [], revision: 0 };
  registry.effects.set(name, record);
  return record;
}

export function noRun({ name }: EffectRecord): SuretyError {
  return new SuretyError(
    "no-receipt",
    `${name} was called outside any run. Call it from a proved entry, and not from another effect.`,
  );
}

function admit(effect: EffectRecord, given: Args): unknown {
  const innermost = currentRun.getStore();
  if (!innermost) throw noRun(effect);
  // Getters run here, and may make calls of their own, so the runs are inspected afterwards.
  const args = areScalars(given) ? given : snapshot(effect, given);
  const call: Call = { effect, passage: demandOpen(innermost, effect), args, outcome: "pending", result: undefined };
  return currentRun.run(undefined, perform, call);
}

/** Throws unless `requires` and the monitors allow the call. From here on it counts. */
export function announce(call: Call, copy = clone): void {
  const { requires } = call.effect.spec;
  if (requires && !holds(requires, call.args))
    throw refusal("requires", call, `its arguments fail ${String(requires)}`, copy);
  startCall(call);
}

function snapshot(effect: EffectRecord, args: Args): Args {
  try {
    return clone(args);
  } catch (cause) {
    throw new SuretyError("argument", `${effect.name} takes only plain data. ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Runs outside the run, so that no code of a layer can call an effect. */
function perform(call: Call): unknown {
  const { effect, passage } = call;
  announce(call);
  try {
    const own = argumentsForBody(call);
    const { body } = effect;
    const waiting = clearance(call, own, passage.route.canWait);
    const result = waiting ? afterWaiting(waiting, call, body, own) : body(...own);
    return isThenable(result) || effect.isAsync ? finishLater(call, result) : finish(call, result);
  } catch (error) {
    return abort(call, error);
  }
}

// These two are apart from `perform`, which would otherwise make a scope for their closures at every call.
function afterWaiting(waiting: Promise<void>, call: Call, body: Callback, own: Args): Promise<unknown> {
  return waiting.then(() => (demandUnfailed(call.passage.run), body(...own)));
}

function finishLater(call: Call, result: unknown): Promise<unknown> {
  return Promise.resolve(result).then(
    (value) => finish(call, value),
    (error: unknown) => abort(call, error),
  );
}

function argumentsForBody(call: Call): Args {
  const { params } = call.passage.route;
  try {
    return call.passage.run.plan.receipt ? conform(params!, call.args) : clone(call.args);
  } catch (error) {
    throw refusal(
      "argument",
      call,
      error instanceof RangeError ? "an argument is cyclic or too deep" : messageOf(error),
    );
  }
}

function finish(call: Call, value: unknown): unknown {
  const { effect, passage } = call;
  const { ensures } = effect.spec;
  let result: unknown;
  try {
    result = copyOfResult(passage, value);
  } catch {
    failAfterBody(call, "the result is not plain data");
  }
  const fault = faultInResult(passage, result);
  if (fault) failAfterBody(call, fault);
  if (ensures && !holds(ensures, [result, ...call.args])) failAfterBody(call, `the result fails ${String(ensures)}`);
  if (passage.keepsResult) call.result = clone(result);
  settleCall(call, "returned");
  return result;
}

function failAfterBody(call: Call, why: string): never {
  return abort(call, refusal("ensures", call, `its body ran, but ${why}`));
}

export function abort(call: Call, error: unknown): never {
  if (call.outcome === "pending") settleCall(call, "threw");
  throw error;
}

export function refusal(code: SuretyErrorCode, { effect, args }: Call, why: string, copy = clone): SuretyError {
  // A copy, since monitors may still hold the arguments.
  return new SuretyError(code, `${effect.name} failed: ${why}`, { call: { effect: effect.name, args: copy(args) } });
}
