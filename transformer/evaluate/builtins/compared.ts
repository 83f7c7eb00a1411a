// The kinds of operand on which each built-in's model is held to Node (test/fuzz/members), and what a call with any
// other kind comes to.
//
// Sound because a model runs only on those kinds. Any other call is one of code that is not read: it may throw or not,
// give anything, and change or call whatever it is handed. The kinds are the `operands` of its row.
import { type Kind, rowOf } from "../../models/builtins.js";
import { any } from "../../smt/logic.js";
import { constant, FALSE, type Term } from "../../smt/term.js";
import { callUnread } from "../data/escape.js";
import { resolve } from "../data/memory.js";
import { holdsCode, reach } from "../data/reach.js";
import { unknown } from "../data/unknown.js";
import { isPlain, isPrimitive } from "../language/convert.js";
import { inspect } from "../language/hooks.js";
import { isFunctionName } from "../language/members.js";
import { type Machine, REGIONS } from "../machine.js";
import { argument, elementsOf } from "../values/lists.js";
import { STRING } from "../values/shapes.js";
import type { Alt, List, Value } from "../values/types.js";
import { keep, merge, only, when } from "../values/value.js";

type Test = (m: Machine, alt: Alt) => boolean;

const isData: Test = (m, alt) => isPrimitive(alt) || !holdsCode(reach(m, [only(alt)], false));
const isTimer =
  (name: string): Test =>
  (_, alt) =>
    isPlain(alt)
      ? alt.kind === "undefined" || alt.kind === "null"
      : alt.kind === "data" && alt.shape.origin === `a ${name}`;

const KINDS: Record<Kind, Test> = {
  any: () => true,
  plain: (_, alt) => isPlain(alt),
  string: (_, alt) => alt.kind === "string",
  object: (_, alt) => !isPrimitive(alt),
  function: (_, alt) =>
    alt.kind === "closure" || alt.kind === "token" || (alt.kind === "builtin" && isFunctionName(alt.name)),
  /** Looking at it runs none of the program's code. */
  data: isData,
  /** Data that the built-in only turns into a number or a string. See `converted`. */
  converted: isData,
  /** No other class, which would be constructed. */
  Array: (_, alt) => isPrimitive(alt) || (alt.kind === "builtin" && alt.name === "Array"),
  Timeout: isTimer("Timeout"),
  Immediate: isTimer("Immediate"),
};

/** An intrinsic is not JavaScript's, so there is nothing to compare it with. */
const signatureOf = (name: string): readonly [Kind, ...Kind[]] =>
  rowOf(name).operands ?? ["any", name.startsWith("<") ? "any" : "plain"];

/**
 * Whether and when a built-in converts an operand is not followed. So anything but a plain primitive may throw, and
 * otherwise stands for any string, and with that for any number.
 */
function converted(m: Machine, operand: Value): Value {
  const value = resolve(m, operand);
  const isAwkward = when(value, (alt) => !isPlain(alt));
  if (isAwkward === FALSE) return operand;
  m.branch(isAwkward, () => {
    inspect(m, [value]);
    m.mayFail();
  });
  return merge(isAwkward, unknown(STRING, m.handle(), REGIONS.frozen), keep(value, isPlain));
}

/** A call of the built-in `name`: `model`, as far as the operands are of the kinds that it is exact for. */
export function asCompared(m: Machine, name: string, self: Value, args: List, model: (args: List) => Value): Value {
  const [receiver, ...kinds] = signatureOf(name);
  const kindAt = (position: number): Kind => kinds[position] ?? kinds.at(-1)!;
  const isOutside = (kind: Kind, value: Value): Term =>
    kind === "any" ? FALSE : when(resolve(m, value), (alt) => !KINDS[kind](m, alt));
  // The elements of a spread have no one place, so they have to fit every place that is left.
  const spread = args.rest?.map(({ alt }) => alt) ?? [];
  const misfits = (kind: Kind): boolean =>
    kind !== "any" && !spread.every((alt) => isPlain(alt) && KINDS[kind](m, alt));
  const places = Math.max(args.items.length, kinds.length - 1);
  const outside = any([
    isOutside(receiver, self),
    ...Array.from({ length: places }, (_, i) => isOutside(kindAt(i), argument(args, i))),
    constant([...kinds.slice(args.items.length), kinds.at(-1)!].some(misfits)),
  ]);
  const exactly = (): Value => {
    const isPattern = ({ alt }: Value[number]): boolean => alt.kind === "regexp";
    if (m.refinements.flags.has("oddPatterns") && [self, ...args.items].flat().some(isPattern)) m.mayFail();
    if (!kinds.includes("converted")) return model(args);
    const items = args.items.map((item, i) => (kindAt(i) === "converted" ? converted(m, item) : item));
    return model({ ...args, items });
  };
  return m.branch(outside, () => callUnread(m, self, ...elementsOf(args)), exactly);
}
