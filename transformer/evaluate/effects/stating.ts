// Guarantees that are a function of the entry's arguments. The function is evaluated as the run opens.
//
// Sound because the runtime calls it at that moment too, on the same arguments, and opens no run if it throws. The run
// is taken to find everything as it was, and so is an entry that calls this one, even if the function throws. So one
// that may change anything is rejected. That includes its own parameters, for which a receipt has the entry's.
import type { Expr } from "../../ir/nodes.js";
import type { Heap } from "../control/heap.js";
import { Path } from "../control/path.js";
import { copyOf } from "../data/copy.js";
import { toNative } from "../data/native.js";
import { afterParameters, newFrame } from "../language/functions.js";
import { type Machine, WHILE_STATING } from "../machine.js";
import { locate, stepsOfKind } from "../trace.js";
import { knownItems } from "../values/lists.js";
import type { List, ListObject, Value } from "../values/types.js";
import { only, sole, UNDEFINED } from "../values/value.js";
import { meaningOf } from "./claims.js";

/** What the function gave, or else what is wrong with it. */
export type Stating = { readonly contracts: readonly Value[] } | { readonly fault: string };

/** A contract's argument as JavaScript's own value, if it is the same in every run. */
export function constantOf(m: Machine, value: Value): { value: unknown } | undefined {
  return toNative(m, value, (other) => {
    const effect = meaningOf(other, "effect");
    return effect && { value: Object.assign(() => {}, { effectName: effect.name }) };
  });
}

/** A contract keeps a copy of what it is given. */
export function asStated(m: Machine, arg: Value): Value {
  if (m.effectsForbidden !== WHILE_STATING) return arg;
  const reject = (what: string): unknown =>
    constantOf(m, arg) ?? m.refuse(`A contract is given ${what}.`, "Give it plain data.", "malformed");
  return copyOf(m, arg, { reject });
}

/** The machine is at the start of the run, and goes on with the runs that open. */
export function stateGuarantees(m: Machine, fn: Expr, args: List): Stating {
  const [start, { havoc }] = [m.here(), m.state];
  let bound = start.heap;
  const { result, end, trace, jumps } = m.aside(start, WHILE_STATING, () => {
    m.update({ havoc });
    const closure = sole(m.semantics.evaluate(m, fn, newFrame()));
    const body = closure?.kind === "closure" && afterParameters(m, closure, UNDEFINED, args);
    bound = m.state.heap;
    const made = body && m.alive ? sole(m.call(only(body), UNDEFINED, args)) : undefined;
    return made?.kind === "ref" ? knownItems((m.peek(made.address) as ListObject).list) : undefined;
  });
  const steps = locate(trace);
  const [gap] = stepsOfKind(steps, "gap");
  if (gap) return { fault: gap.step.message.trim() };
  if (!result || end.path === Path.DEAD) return { fault: "It always throws." };
  const changes = (from: Heap, to: Heap): boolean =>
    [...from.differences(to)].some((address) => m.statics.has(address) || from.get(address) !== undefined);
  const ends = [end, ...jumps.map(({ state }) => state)];
  if (ends.some((each) => each.havoc !== havoc || changes(start.heap, each.heap)) || changes(bound, end.heap))
    return { fault: "It changes something, or calls code that is not read. Compute only from the arguments." };
  if (stepsOfKind(steps, "choice").length > 0)
    return { fault: "It depends on the time or on chance. Pass that as an argument." };
  m.narrow(end.path.since(start.path));
  return { contracts: result };
}
