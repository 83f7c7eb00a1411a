// `ts-surety/host`: proves a program, gets its guarantees approved, and executes it in a sandbox.
import { once } from "node:events";
import fastq from "fastq";
import * as v from "valibot";
import { messageOf } from "../runtime/error.js";
import { ConfigurationError } from "../transformer/report/catalogue.js";
import { parsePolicy } from "./approval/policy.js";
import { runLog } from "./approval/run-log.js";
import { execute } from "./execute.js";
import { changedFile, loadLayers } from "./layers.js";
import type { Examination, Executable } from "./protocol.js";
import { Prover } from "./prover/client.js";
import type {
  Answer,
  Approver,
  CallLog,
  Host,
  HostOptions,
  Outcome,
  Program,
  Review,
  RunOptions,
  RunResult,
} from "./types.js";

export { remoteApprover } from "./approval/remote.js";
export { explain } from "./text.js";
export type * from "./types.js";

const MIB = 2 ** 20;
const LONGEST_TIMER = 2 ** 31 - 1;

function limit(name: string, least: number, most: number, usual: number): v.GenericSchema<number | undefined, number> {
  const message = `The limit ${name} must be a number from ${least} to ${most}.`;
  return v.optional(v.pipe(v.number(message), v.minValue(least, message), v.maxValue(most, message)), usual);
}

const LimitsSchema = v.strictObject({
  proofMs: limit("proofMs", 1, LONGEST_TIMER, 120_000),
  approvalMs: limit("approvalMs", 1, LONGEST_TIMER, 900_000),
  runMs: limit("runMs", 1, LONGEST_TIMER, 30_000),
  memoryBytes: limit("memoryBytes", 16 * MIB, 2048 * MIB, 128 * MIB),
  outputBytes: limit("outputBytes", 1024, 256 * MIB, 4 * MIB),
  sandboxes: limit("sandboxes", 1, 1024, 4),
});

const nothingDone = (): Pick<Outcome, "effects" | "output"> => ({ effects: [], output: [] });
const CANCELLED = { status: "failed", error: { code: "cancelled", message: "The run was cancelled." } } as const;
const NOBODY: Approver = async () => ({ decision: "refused", note: "No rule decides, and there is no one to ask." });

/**
 * Starts a compiler and a solver on a thread of their own, and keeps them warm.
 *
 * @example
 * const host = createHost({ trusted: ["./src/trusted"], guarantees: ["email.atMost(1)"], approve: askTheUser });
 * const { status, result, effects } = await host.run({ source: 'await email.send("bob@example.com", "Hi");' });
 */
export function createHost(options: HostOptions = {}): Host {
  const parsed = v.safeParse(LimitsSchema, options.limits ?? {});
  if (!parsed.success) throw new ConfigurationError("option", parsed.issues[0].message);
  const limits = parsed.output;
  const { project, trusted, setup, guarantees = [], policy } = options;
  const rules = policy ? parsePolicy(policy, "The policy").rules : [];
  const prover = new Prover({ cwd: process.cwd(), project, trusted, setup, guarantees, rules }, limits.proofMs);
  const closed = new AbortController();
  const sandboxes = fastq.promise((task: () => Promise<void>) => task(), Math.floor(limits.sandboxes));
  const orClosed = (signal?: AbortSignal): AbortSignal => AbortSignal.any([closed.signal, ...(signal ? [signal] : [])]);

  async function run(program: Program, given: RunOptions = {}): Promise<RunResult> {
    const [signal, approve] = [orClosed(given.signal), given.approve ?? options.approve ?? NOBODY];
    const examined = await prover.examine(program, true, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      return { verdict: "unknown", problems: [] } as Examination;
    });
    const { executable, ruling, passedOver = [], ...proof } = examined;
    const unstarted = { version: 1 as const, ...proof, ...nothingDone() };
    if (signal.aborted) return { ...unstarted, ...CANCELLED };
    if (!executable) return { ...unstarted, status: "unproved" };

    given.onStage?.("waiting");
    const patienceMs = options.limits?.approvalMs ?? (approve.keepsTime ? LONGEST_TIMER : limits.approvalMs);
    const { log, report, ...approval } = await ask(
      logged(ruling ? byRule(ruling) : approve, options.runLog),
      proof.review!,
      patienceMs,
      signal,
    );
    if (approval.decision === "refused" && passedOver.length > 0)
      approval.note = [approval.note ?? [], passedOver].flat().join(" ");
    if (approval.decision !== "approved")
      return { ...unstarted, approval, ...(signal.aborted ? CANCELLED : { status: "not-approved" }) };

    given.onStage?.("running");
    const outcome = await inTurn(() => start(executable, ruling, signal, log), signal);
    // Effects may have been made, so the caller must hear of them whatever becomes of the report.
    await report?.(outcome).catch((error: unknown) => process.emitWarning(`Not logged: ${messageOf(error)}`));
    return {
      ...unstarted,
      ...outcome,
      approval: outcome.error?.code === "changed" ? { decision: "refused", note: outcome.error.message } : approval,
    };
  }

  /** Waits for a free sandbox. A run's time starts only then. */
  function inTurn(task: () => Promise<Outcome>, signal: AbortSignal): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      const leave = (): void => resolve({ ...CANCELLED, ...nothingDone() });
      signal.addEventListener("abort", leave);
      void sandboxes.push(async () => {
        signal.removeEventListener("abort", leave);
        return signal.aborted ? leave() : task().then(resolve, reject);
      });
    });
  }

  async function start(
    executable: Executable,
    ruling: Examination["ruling"],
    signal: AbortSignal,
    log?: CallLog,
  ): Promise<Outcome> {
    const changed = changedFile(executable);
    if (changed) return refusalFor(changed);
    try {
      if (!options.preloaded) await loadLayers(executable);
    } catch (error) {
      const message = `A layer failed to load: ${messageOf(error)}`;
      return { status: "failed", error: { code: "layer", message }, ...nothingDone() };
    }
    return execute(executable, [executable.receipt, ...(ruling ? [ruling.receipt] : [])], limits, signal, log);
  }

  return {
    check: async () => void (await prover.examine({ source: "" }, true, closed.signal)),
    describe: () => prover.describe(closed.signal),
    async prove(program, { signal } = {}) {
      const { executable, ruling, passedOver, ...proof } = await prover.examine(program, false, orClosed(signal));
      return proof;
    },
    run,
    async close() {
      closed.abort();
      await prover.stop();
    },
  };
}

function refusalFor(changed: string): Outcome {
  const message = `${changed} has changed since it was proved or loaded. Run again, in a new process if it is a layer.`;
  return { status: "not-approved", error: { code: "changed", message }, ...nothingDone() };
}

function byRule({ rule }: NonNullable<Examination["ruling"]>): Approver {
  const decision = rule.decision === "approve" ? "approved" : "rejected";
  return async () => ({ decision, note: rule.note, by: `the rule ${JSON.stringify(rule.name)}` });
}

/** An approver that keeps no log of its own gets one in `folder`. */
function logged(approve: Approver, folder: string | undefined): Approver {
  if (folder === undefined) return approve;
  return async (review, signal) => {
    const answer = await approve(review, signal);
    if (answer?.decision !== "approved" || answer.log) return answer;
    const { log, report } = runLog(folder, review, answer);
    return {
      ...answer,
      log,
      report: async (outcome) => void (await Promise.all([report!(outcome), answer.report?.(outcome)])),
    };
  };
}

/** An answer counts for this one run, and only if it comes in time. */
async function ask(approve: Approver, review: Review, ms: number, cancelled: AbortSignal): Promise<Answer> {
  const deadline = Date.now() + ms;
  const expiry = new AbortController();
  const timer = setTimeout(() => expiry.abort(), ms);
  const signal = AbortSignal.any([cancelled, expiry.signal]);
  try {
    const aborted = once(signal, "abort").then(() => {});
    const answering = Promise.resolve(approve(structuredClone(review), signal));
    const answer = await Promise.race([aborted, answering]);
    // The timer does not run while the machine sleeps, or while an approver blocks the thread.
    if (!signal.aborted && Date.now() <= deadline) return { ...answer, decision: answer?.decision ?? "refused" };
    // An approver that says yes too late must not go on waiting for a run.
    answering.then((late) => late.report?.({ ...CANCELLED, ...nothingDone() })).catch(() => {});
  } catch (error) {
    if (!signal.aborted) return { decision: "refused", note: messageOf(error) };
  } finally {
    clearTimeout(timer);
    expiry.abort();
  }
  return cancelled.aborted ? { decision: "refused" } : { decision: "expired", note: "No answer came in time." };
}
