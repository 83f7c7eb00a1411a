// The kinds of operand on which each built-in's model is held to Node (test/fuzz/members), and what a call with any
// other kind comes to.
//
// Sound because a model runs only on those kinds. Any other call is one of code that is not read: it may throw or not,
// give anything, and change or call whatever it is handed. A built-in that is not listed is exact on plain primitives.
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

const KINDS = {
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
} satisfies Record<string, Test>;

type Kind = keyof typeof KINDS;
/** The last kind is also that of every argument after it. */
type Signature = readonly [receiver: Kind, first: Kind, ...others: Kind[]];

/** The first that matches a name holds. */
const SIGNATURES: readonly (readonly [RegExp, Signature])[] = [
  [/^</, ["any", "any"]],
  [/^String\.prototype\.(?:replace|replaceAll|match|matchAll|search)$/, ["string", "data", "any"]],
  [/^String\.prototype\.split$/, ["string", "data", "converted"]],
  [/^String\.prototype\.(?:localeCompare|toLocale)/, ["string", "any"]],
  [/^String\.prototype\./, ["string", "converted"]],
  [/^Array\.prototype\.(?:at|slice|flat|join)$/, ["any", "converted"]],
  [/^Array\.prototype\.(?:includes|indexOf|lastIndexOf|fill)$/, ["any", "any", "converted"]],
  [/^Array\.prototype\.(?:splice|toSpliced)$/, ["any", "converted", "converted", "any"]],
  [/^Array\.prototype\.with$/, ["any", "converted", "any"]],
  [/^Array\.(?:from|fromAsync|of)$/, ["Array", "any"]],
  [/^(?:Number\.prototype\.(?:toString|toFixed)|RegExp\.prototype\.(?:test|exec))$/, ["any", "converted"]],
  [/^RegExp$/, ["any", "plain"]],
  [/^Object\.prototype\.valueOf$/, ["object", "any"]],
  [/^Object\.prototype\.toLocaleString$/, ["data", "any"]],
  [/^Function\.prototype\.bind$/, ["function", "any"]],
  [/^Reflect\.apply$/, ["any", "any", "any", "object", "any"]],
  [/^structuredClone$/, ["any", "any", "plain", "any"]],
  [/^setTimeout$/, ["any", "any", "converted", "any"]],
  [/^node:timers\/promises\.setTimeout$/, ["any", "converted", "any", "data", "any"]],
  [/^clearTimeout$/, ["any", "Timeout", "any"]],
  [/^clearImmediate$/, ["any", "Immediate", "any"]],
  // These keep, compare or call their operands, convert them as the language does, or are only known to be harmless.
  [/^(?:new )?(?:Array|Set|Map|Promise|Object|Function|Reflect|Iterator|Error|JSON|Math|Number)\b/, ["any", "any"]],
  [/^(?:new )?(?:String|Boolean|BigInt|RegExp|Date|Intl|URL|Text|Uint8Array|Buffer|Headers|Response)/, ["any", "any"]],
  [/^(?:is(?:NaN|Finite)|parse|[de][en]code|atob|btoa|setI|queueMicrotask)/, ["any", "any"]],
  [/^(?:console|crypto|performance|AbortSignal|node:(?:path|util|crypto|assert))\b/, ["any", "any"]],
];

const signatures = new Map<string, Signature>();

function signatureOf(name: string): Signature {
  if (!signatures.has(name))
    signatures.set(name, SIGNATURES.find(([names]) => names.test(name))?.[1] ?? ["any", "plain"]);
  return signatures.get(name)!;
}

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
