// For each argument of a proved contract, which way is tighter. The gate goes by that, and needs no source.
//
// Sound because a way is only given if the kernel has found it impossible that the claims are then not implied.
import { isExpression } from "../../runtime/datum.js";
import type { Tighter } from "../../runtime/receipt.js";
import { mayNotTighten, orderOf } from "../claims/tightening.js";
import { Refinements, Restart } from "../evaluate/control/refinements.js";
import { newMachine } from "../evaluate/run.js";
import type { Program } from "../ir/program.js";
import { Kernel } from "../kernel/kernel.js";
import type { ContractUse } from "../kernel/proof.js";
import { LimitExceeded } from "../limit.js";
import { chooser } from "../search/facts/chooser.js";
import { newFinding } from "../search/solver/finder.js";
import { Session } from "../smt/session.js";
import type { Solver } from "../smt/solver.js";
import { FALSE, resetTerms, TRUE } from "../smt/term.js";

/** A program's entries state the same few contracts over and over. */
const known = new WeakMap<Program, Map<string, ContractUse["tighter"]>>();

/** It starts afresh, so that the answer does not depend on which entry came first. */
function tightens(
  use: ContractUse,
  position: number,
  way: Tighter,
  program: Program,
  solver: Solver,
  mayAsk: boolean,
): boolean {
  resetTerms();
  solver.reset();
  const refinements = new Refinements();
  const kernel = new Kernel(new Session(solver, newFinding()));
  try {
    const doubt = mayNotTighten(newMachine(program, refinements, {}), use, position, way);
    // A limit that is scaled needs the order of roundings.
    const question = { precise: true, strings: true };
    if (mayAsk && doubt !== TRUE && doubt !== FALSE)
      kernel.refute([doubt], chooser({ goal: doubt, roots: [doubt], depth: 2 }, question));
    return !refinements.changed && kernel.isImpossible(doubt);
  } catch (error) {
    if (error instanceof LimitExceeded || error instanceof Restart) return false;
    throw error;
  }
}

export function withTighter(use: ContractUse, program: Program, solver: Solver): ContractUse {
  const { name, holder, args } = use;
  if (holder === undefined || !args.some(orderOf)) return use;
  const answers = known.get(program) ?? new Map<string, ContractUse["tighter"]>();
  const key = JSON.stringify([name, holder, args.map((arg) => orderOf(arg) ?? (isExpression(arg) || [arg]))]);
  const wayAt = (order: ReturnType<typeof orderOf>, position: number): Tighter | null => {
    const ways: Tighter[] = !order ? [] : order === "number" ? ["lower", "higher"] : ["subset", "superset"];
    // If both are shown, the argument matters to no call that was compared, and may to one that was not.
    const shown = (mayAsk: boolean): Tighter[] =>
      ways.filter((each) => tightens(use, position, each, program, solver, mayAsk));
    // A plain limit needs no solver, and a blind comparison is as plain one way as the other.
    const plain = shown(false);
    const [way = null, other] = plain.length > 0 ? plain : shown(true);
    return other ? null : way;
  };
  if (!answers.has(key)) known.set(program, answers.set(key, args.map(orderOf).map(wayAt)));
  const tighter = answers.get(key)!;
  return tighter.some((way) => way) ? { ...use, tighter } : use;
}
