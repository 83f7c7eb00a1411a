// Builds a contract at two arbitrary values of one argument, of which the first is the tighter by some measure.
//
// Sound because the two values are otherwise unrelated, and every argument that may also differ is arbitrary too. So
// one argument after another can be changed.
import { type Datum, isExpression } from "../../runtime/datum.js";
import type { Tighter } from "../../runtime/receipt.js";
import { shapeOfType } from "../evaluate/data/declared.js";
import { fromNative } from "../evaluate/data/native.js";
import { view } from "../evaluate/data/unknown.js";
import { type ClaimCall, meaningOf } from "../evaluate/effects/claims.js";
import { beforeAnyRun } from "../evaluate/language/loading.js";
import type { Machine } from "../evaluate/machine.js";
import { at, INDEX, listOf } from "../evaluate/values/lists.js";
import { atMost } from "../evaluate/values/numbers.js";
import { ANY } from "../evaluate/values/shapes.js";
import type { Data, List, ListObject, Value } from "../evaluate/values/types.js";
import { sole, UNDEFINED } from "../evaluate/values/value.js";
import type { ContractUse } from "../kernel/proof.js";
import { within } from "../smt/arithmetic.js";
import { and, forall, implies } from "../smt/logic.js";
import { substitute } from "../smt/substitute.js";
import { fresh, type Term, TRUE, variable } from "../smt/term.js";
import { anything } from "./arbitrary.js";
import { factoryIn } from "./definitions.js";
import { mayNotAllImply } from "./implication.js";
import { numberIn } from "./reader.js";

/** The kinds of argument that have an order. */
export function orderOf(arg: Datum): "number" | "strings" | "numbers" | undefined {
  if (!Array.isArray(arg)) return typeof arg === "number" ? "number" : undefined;
  return arg.every((item) => typeof item === "string")
    ? "strings"
    : arg.every((item) => typeof item === "number")
      ? "numbers"
      : undefined;
}

function arbitrary(order: NonNullable<ReturnType<typeof orderOf>>): Value {
  const element = { kind: order === "strings" ? "string" : "number" } as const;
  return anything(shapeOfType(order === "number" ? element : { kind: "array", element }));
}

/** A list of some of the elements of another, in any order and with repeats, given that the term holds. */
function partOf(m: Machine, whole: Value, like: Value): [Value, Term] {
  const [all, { length }] = [whole, like].map((list) => (view(sole(list) as Data) as ListObject).list) as [List, List];
  const [source, index] = [fresh("source", "Int", [INDEX]), variable("index")];
  const isInside = substitute(implies(within(INDEX, length), within(source, all.length)), INDEX, index);
  const part = beforeAnyRun(m, () => m.newList({ ...listOf([]), length, rest: at(all, source) })).value!;
  return [part, forall(index, isInside)];
}

/** If this is impossible, a change of the argument at `position` in that way gives claims that imply the former. */
export function mayNotTighten(m: Machine, { name, args, holder }: ContractUse, position: number, way: Tighter): Term {
  const { value: held } = beforeAnyRun(m, () => m.semantics.readGlobal(m, holder!));
  const { build, isMonitored } = (held && factoryIn(m, held, name)) ?? {};
  const given = args.map((arg) => {
    const order = orderOf(arg);
    if (order || isExpression(arg)) return order ? arbitrary(order) : anything(ANY);
    return JSON.stringify(arg).includes('"$"') ? undefined : beforeAnyRun(m, () => fromNative(m, arg) ?? []).value;
  });
  // A claim that is only monitored is not read, and may go the other way.
  if (!build || isMonitored || given.some((arg) => !arg?.length)) return TRUE;
  const claimsAt = (arg: Value): readonly ClaimCall[] | undefined => {
    const { value } = beforeAnyRun(m, () => m.call(build, UNDEFINED, listOf((given as Value[]).with(position, arg))));
    return value && meaningOf(value, "claim")?.claims;
  };

  const [greater, other] = [given[position]!, arbitrary(orderOf(args[position]!)!)];
  const isOfNumbers = way === "lower" || way === "higher";
  const [lesser, premise] = isOfNumbers
    ? [other, atMost(numberIn(other), numberIn(greater))]
    : partOf(m, greater, other);
  const [strong, weak] = (way === "lower" || way === "subset" ? [lesser, greater] : [greater, lesser]).map(claimsAt);
  return strong && weak ? and(premise, mayNotAllImply(m, strong, weak)) : TRUE;
}
