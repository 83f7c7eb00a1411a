// Executes an approved program. The run, its monitors and the effects' bodies are on the host. The contracts are
// rebuilt here from the receipt, so nothing that the program does in the sandbox can weaken them.
import { AsyncLocalStorage } from "node:async_hooks";
import { once, setMaxListeners } from "node:events";
import { onlyEffects } from "../runtime/claims/only-effects.js";
import { unconstrained } from "../runtime/contract.js";
import { isExpression, toDatum } from "../runtime/datum.js";
import { messageOf, SuretyError } from "../runtime/error.js";
import type { Callback, Plan } from "../runtime/model.js";
import { planFromReceipt, withGuarantees } from "../runtime/plan.js";
import { encodeReceipt, type Receipt } from "../runtime/receipt.js";
import { registry, unseal } from "../runtime/registry.js";
import { inRun } from "../runtime/run.js";
import { isThenable } from "../runtime/values.js";
import type { Executable } from "./protocol.js";
import { inSandbox, Stopped, type Planner, type World } from "./sandbox/sandbox.js";
import { decode, type Decoder } from "./sandbox/wire.js";
import type { CallLog, EffectCall, Limits, Outcome } from "./types.js";

const BUILT_IN = new Map(Object.entries({ onlyEffects, unconstrained })) as Map<string, Callback>;

/** Each receipt opens a run of its own, and a call must pass them all. */
export async function execute(
  { guest, nested }: Executable,
  receipts: Receipt[],
  limits: Limits,
  cancelled: AbortSignal,
  record?: CallLog,
): Promise<Outcome> {
  const stop = new AbortController();
  setMaxListeners(Infinity, stop.signal);
  const stopped = once(stop.signal, "abort").then(() => {});
  const late = new Stopped("time", `The program passed its time limit of ${limits.runMs} ms.`);
  const recorder = new Recorder(stop, record);
  const expire = (): void => {
    // Waiting for the log is not run time.
    if (recorder.owedMs < 1) return stop.abort(late);
    timer = setTimeout(expire, recorder.owedMs);
    recorder.owedMs = 0;
  };
  let timer = setTimeout(expire, limits.runMs);
  const cancel = (): void => stop.abort(new Stopped("cancelled", "The run was cancelled."));
  cancelled.addEventListener("abort", cancel);
  if (cancelled.aborted) cancel();

  const plans = new Map<number, Plan>();
  const nestedPlan: Planner = (index, computed) => {
    if (!plans.has(index)) plans.set(index, planOf(nested[index]!));
    return withContracts(plans.get(index)!, nested[index]!, computed);
  };
  const over = (registry.programOver ??= new AsyncLocalStorage());
  const sandboxed = (): unknown =>
    over.run(stop.signal, () => inSandbox(guest, recorder, nestedPlan, limits, stop.signal));
  const body = receipts.reduce(monitored, sandboxed);
  let ending: Pick<Outcome, "status" | "result" | "error">;
  try {
    // A layer that hangs while identifiers are resolved must not outlast the limit either.
    const result = await Promise.race([body(), stopped.then(() => stop.signal.throwIfAborted())]);
    ending = { status: "ran", result: toDatum(result) };
  } catch (error) {
    const code = error instanceof Stopped || error instanceof SuretyError ? error.code : "layer";
    // A run that is cut short may break a claim about how it ends, and then both are worth telling.
    const cause = error instanceof SuretyError ? error.cause : error;
    const why = cause !== error && cause instanceof Stopped ? ` ${cause.message}` : "";
    ending = { status: "failed", error: { code, message: messageOf(error) + why } };
    if (cause instanceof Stopped && (cause.code === "memory" || cause.code === "output")) stop.abort(cause);
  }
  // Calls that the program did not await are still under way, and the record should say how they went.
  await Promise.race([Promise.all(recorder.settling), stopped]);
  clearTimeout(timer);
  cancelled.removeEventListener("abort", cancel);
  return { ...ending, effects: structuredClone(recorder.effects), output: recorder.output };
}

function monitored(body: () => unknown, receipt: Receipt): () => unknown {
  return () => inRun(withContracts(planOf(receipt), receipt, []), body, true);
}

/** The receipt comes from this host's own prover and has been nowhere else, so it needs no signature. */
function planOf(receipt: Receipt): Plan {
  for (const { name } of receipt.effects) declared("effect", name);
  return planFromReceipt(receipt.entry.name, encodeReceipt(receipt), undefined);
}

const effectNamed: Decoder = ({ $, name }) => ($ === "effect" ? declared("effect", String(name)) : undefined);

/** Only an argument that the receipt leaves to each run is taken from `computed`. */
function withContracts(plan: Plan, receipt: Receipt, computed: unknown[][]): Plan {
  const stated = receipt.contracts.map(({ name, args }, at) => {
    const build = BUILT_IN.get(name) ?? declared("contract", name);
    const values = args.map((arg, index) => (isExpression(arg) ? computed[at]?.[index] : decode(arg, effectNamed)));
    return { contract: unseal("contract", build(...values)), isComputed: true };
  });
  return withGuarantees(plan, stated);
}

function declared(kind: "effect" | "contract", name: string): Callback {
  const found = registry.declared.get(`${kind} ${name}`);
  if (!found) throw new Error(`No loaded layer declares the ${kind} ${name}.`);
  return found;
}

class Recorder implements World {
  readonly effects: EffectCall[] = [];
  readonly output: string[] = [];
  readonly settling: PromiseLike<unknown>[] = [];
  /** Time spent waiting for the log, which the run has not yet been given back. */
  owedMs = 0;

  constructor(
    private readonly stop: AbortController,
    private readonly record?: CallLog,
  ) {}

  log(text: string): void {
    this.output.push(text);
  }

  async admit(effect: string, args: unknown[]): Promise<() => unknown> {
    const gate = declared("effect", effect);
    // If the run ends while the call is being logged, its body never starts.
    const call: EffectCall = { effect, args: args.map(toDatum), outcome: "refused" };
    const index = this.effects.push(call) - 1;
    const began = performance.now();
    try {
      await this.record?.started(index, { effect, args: call.args });
      if (this.record) this.owedMs += performance.now() - began;
    } catch (error) {
      this.stop.abort(new Stopped("log", `${effect} was not called, since it cannot be logged. ${messageOf(error)}`));
      throw error;
    }
    return () => this.make(call, index, () => gate(...args));
  }

  private make(call: EffectCall, index: number, gate: () => unknown): unknown {
    const settled = (outcome: EffectCall["outcome"]): void => {
      call.outcome = outcome;
      this.record?.settled(index, outcome);
    };
    const returned = (): void => settled("returned");
    const threw = (error: unknown): void => {
      // These are raised only before the body starts.
      const isRefusal = error instanceof SuretyError && REFUSALS.includes(error.code);
      settled(isRefusal ? "refused" : "threw");
    };
    call.outcome = "pending";
    try {
      const result = gate();
      if (isThenable(result)) this.settling.push(result.then(returned, threw));
      else returned();
      return result;
    } catch (error) {
      threw(error);
      throw error;
    }
  }
}

const REFUSALS = ["effect-not-proved", "run-ended", "argument", "requires", "guarantee", "unknown-identifier", "quota"];
