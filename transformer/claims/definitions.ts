// Digests of the code behind a guarantee. Two builds mean the same by one only while those agree.
import { reach } from "../evaluate/data/reach.js";
import { type Factory, meaningOf } from "../evaluate/effects/claims.js";
import type { Machine } from "../evaluate/machine.js";
import type { Value } from "../evaluate/values/types.js";
import { only } from "../evaluate/values/value.js";
import { sha256 } from "../files.js";
import type { Expr, GlobalId } from "../ir/nodes.js";
import { withoutOffsets, withoutSpans } from "../ir/text.js";
import { mentionedGlobals } from "../ir/walk.js";
import type { ContractUse } from "../kernel/proof.js";
import { reachable } from "../reachable.js";

/** A claim knows an effect only by its name, and does not depend on the words for it. */
function essenceOf(init: Expr | undefined): unknown {
  if (init?.kind === "effect" || init?.kind === "adopt") return init.name;
  const isContract = init?.kind === "call" && init.callee.kind === "api" && init.callee.name === "contract";
  return isContract ? init.args.slice(0, 2) : (init ?? null);
}

/** Of some code, and of all the constants and functions that it leads to. */
export function digestOf(m: Machine, code: unknown): string {
  const codeOf = (id: GlobalId): unknown => essenceOf(m.program.global(id).init);
  const all = [...reachable(mentionedGlobals(code), (id) => mentionedGlobals(codeOf(id)))];
  return sha256(withoutOffsets([code, ...all.map(codeOf)].map(withoutSpans).join())).slice(0, 32);
}

export function factoryIn(m: Machine, value: Value, name: string): Factory | undefined {
  const found = [...reach(m, [value], false).alts].map((alt) => meaningOf(only(alt), "factory"));
  return found.find((factory) => factory?.name === name);
}

export function definitionOf(m: Machine, { name }: Factory): Pick<ContractUse, "holder" | "definition"> {
  // A bounded run only looks for a counterexample, and gives no receipt.
  if (m.mode.rounds !== undefined) return {};
  // A constant is met before those that its initialiser reads, so the last is the one that made the contract.
  const [holder] =
    [...m.globals].findLast(
      ([id, value]) => value && !("kind" in value) && m.program.global(id).trusted && factoryIn(m, value, name),
    ) ?? [];
  return holder === undefined ? {} : { holder, definition: digestOf(m, essenceOf(m.program.global(holder).init)) };
}
