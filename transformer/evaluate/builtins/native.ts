// The form of a built-in that is modelled in the evaluator's own terms, and what such models share.
import { add, lt, max, min } from "../../smt/arithmetic.js";
import { ite } from "../../smt/logic.js";
import { type Term, ZERO } from "../../smt/term.js";
import { unknown } from "../data/unknown.js";
import { isKind, toNumber } from "../language/convert.js";
import { type Machine, REGIONS } from "../machine.js";
import { toInteger } from "../values/numbers.js";
import type { List, Shape, Value } from "../values/types.js";

export interface Invocation {
  readonly self: Value;
  readonly args: List;
  /** The argument at a position, or `undefined`. */
  readonly arg: (position: number) => Value;
  readonly awaited: boolean;
}

export type Native = (m: Machine, call: Invocation) => Value;

/** By the name that JavaScript gives it, such as `Math.min`, `Array.prototype.push` or `new Set`. */
export type Natives = Record<string, Native>;

export const under = <T>(prefix: string, members: Record<string, T>): Record<string, T> =>
  Object.fromEntries(Object.entries(members).map(([name, member]) => [`${prefix}.${name}`, member]));

/** An argument as a whole number, or `fallback` if it is `undefined`. */
export function wholeOr(m: Machine, value: Value, fallback: Term): Term {
  return ite(isKind(value, "undefined"), fallback, toInteger(toNumber(m, value)));
}

export const clamp = (index: Term, length: Term): Term => max(ZERO, min(index, length));

/** A position as `slice` reads it: a negative one counts from the end. */
export function relative(m: Machine, value: Value, length: Term, fallback: Term): Term {
  const index = wholeOr(m, value, fallback);
  return ite(lt(index, ZERO), max(ZERO, add(length, index)), min(index, length));
}

/** An input of the run. A replay is told what it is. */
export function choose(
  m: Machine,
  shape: Shape,
  make = (): Value => unknown(shape, m.handle(), REGIONS.frozen),
  examples?: readonly number[],
): Value {
  const site = `${m.site()} ${shape[0]!.kind}`;
  const value = m.mode.script?.choice(m, site, shape, examples) ?? make();
  if (m.alive) m.trace.push({ kind: "choice", site, value, ...m.here() });
  return value;
}
