// The built-ins that are known not to act, and are not modelled any further. This is an allowlist: whatever is not
// here, among the natives or in the prelude is unsupported.
//
// Sound because each gives an arbitrary value of its result's shape, may throw, and first runs whatever code its
// arguments would run when converted. On known data, JavaScript's own implementation gives the answer instead.
import { key } from "../../smt/logic.js";
import { mayStall } from "../../smt/strings.js";
import { applyNamed, type Term } from "../../smt/term.js";
import { anyNumberOfTimes } from "../control/loops.js";
import { keyTerm } from "../data/memory.js";
import { fromNative, toNative } from "../data/native.js";
import { inside, lengthOf, unknown } from "../data/unknown.js";
import { noteCalls } from "../door/uses.js";
import { isPlain } from "../language/convert.js";
import { inspect, refuseIterators, runHooks } from "../language/hooks.js";
import { type Machine, REGIONS } from "../machine.js";
import { elementsOf, knownItems, tabulate } from "../values/lists.js";
import { ANY, BOOLEAN, exactly, instanceOf, NUMBER, STRING } from "../values/shapes.js";
import type { Shape, Value } from "../values/types.js";
import { idOf, only, UNDEFINED } from "../values/value.js";
import { type Invocation, type Natives, under } from "./native.js";

export interface Harmless {
  readonly returns: Shape;
  /** It may throw even when given primitives. */
  readonly throws?: boolean;
  /** Its result depends on more than its arguments, such as the locale or the time. */
  readonly varies?: boolean;
  /** A function among its arguments is called, any number of times, with strings and positions. */
  readonly callsBack?: boolean;
  /** False if it turns no argument into a number or a string, which is what may throw. */
  readonly converts?: boolean;
  /** It may loop over its arguments, or read options from them. */
  readonly iterates?: boolean;
}

export const NOTHING_USEFUL: Shape = [exactly({ kind: "undefined" })];
const orElse = (shape: Shape, kind: "undefined" | "null"): Shape => [...shape, exactly({ kind })];
export const listShape = (origin: string, element: Shape): Shape => [
  { kind: "object", shape: { kind: "list", origin, declared: true, element } },
];
export const instance = (name: string): Shape => [{ kind: "object", shape: instanceOf(name) }];
export const WHOLE: Shape = [{ kind: "number", nan: false, integer: true }];
export const MATCH: Shape = listShape("match", orElse(STRING, "undefined"));

export const each = (names: string, spec: Harmless): Record<string, Harmless> =>
  Object.fromEntries(names.split(" ").map((name) => [name, spec]));

const LOCALISED: Harmless = { returns: STRING, throws: true, varies: true, iterates: true };

const HARMLESS: Record<string, Harmless> = {
  ...under("String.prototype", {
    ...each("toLowerCase toUpperCase toWellFormed substr trimLeft trimRight", { returns: STRING }),
    ...each("normalize", { returns: STRING, throws: true }),
    ...each("toLocaleLowerCase toLocaleUpperCase", LOCALISED),
    ...each("lastIndexOf", { returns: WHOLE }),
    localeCompare: { ...LOCALISED, returns: WHOLE },
    charCodeAt: { returns: NUMBER },
    codePointAt: { returns: orElse(WHOLE, "undefined") },
    isWellFormed: { returns: BOOLEAN },
    search: { returns: WHOLE, throws: true },
  }),
  ...under("String", {
    ...each("fromCharCode fromCodePoint", { returns: STRING, throws: true }),
    // It reads the `raw` of a template's strings, which is not among their known data.
    raw: { returns: STRING, throws: true, varies: true },
  }),
  ...under("Number.prototype", {
    ...each("toExponential toPrecision", { returns: STRING, throws: true }),
    toLocaleString: LOCALISED,
  }),
  ...under("BigInt.prototype", each("toString toLocaleString", LOCALISED)),
  ...under("Array.prototype", each("toString", { returns: STRING })),
  ...each("Object.prototype.toString Object.prototype.toLocaleString RegExp.prototype.toString", {
    returns: STRING,
    varies: true,
  }),
  "Array.prototype.toLocaleString": LOCALISED,
  "Object.isFrozen": { returns: BOOLEAN, varies: true },
  ...under("Math", {
    ...each("sqrt cbrt exp expm1 log log2 log10 log1p hypot fround", { returns: NUMBER }),
    ...each("sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", { returns: NUMBER }),
    ...each("imul clz32", { returns: WHOLE }),
    atan2: { returns: NUMBER, varies: true },
  }),
  ...each("parseInt parseFloat Number.parseInt Number.parseFloat", { returns: NUMBER }),
  ...each("encodeURI encodeURIComponent decodeURI decodeURIComponent atob btoa", { returns: STRING, throws: true }),
  BigInt: { returns: [exactly({ kind: "bigint" })], throws: true },
  ...each("clearTimeout clearImmediate", { returns: NOTHING_USEFUL, varies: true, converts: false }),
  ...each("Date.parse Date.UTC performance.now", { returns: NUMBER, varies: true }),
  ...each("Date crypto.randomUUID", { returns: STRING, varies: true }),
  "new Date": { returns: instance("Date"), varies: true },
  "new URL": { returns: instance("URL"), throws: true, varies: true },
  "URL.canParse": { returns: BOOLEAN },
  ...Object.fromEntries(
    ["URLSearchParams", "TextEncoder", "TextDecoder"].map((name) => [
      `new ${name}`,
      { returns: instance(name), throws: name === "TextDecoder", varies: true, iterates: true },
    ]),
  ),
  ...Object.fromEntries(
    ["NumberFormat", "DateTimeFormat", "RelativeTimeFormat", "ListFormat", "PluralRules", "Collator", "DisplayNames"]
      .flatMap((name) => [`Intl.${name}`, `new Intl.${name}`])
      .map((name) => [name, { ...LOCALISED, returns: instance("Intl") }]),
  ),
};

/** Longer results are left unknown, so that a constant cannot exhaust the build's memory. */
const MAX_FOLDED_SIZE = 2 ** 20;

/** JavaScript's own answer, if everything that goes in and comes out is known data. */
export function fold(m: Machine, name: string, { self, args }: Invocation): Value | undefined {
  const isMethod = name.includes(".prototype.");
  const items = knownItems(args);
  const inputs = items && [isMethod ? self : UNDEFINED, ...items].map((value) => toNative(m, value));
  if (!inputs?.every((input) => input !== undefined)) return undefined;
  const [receiver, ...values] = inputs.map(({ value }) => value);
  if (
    values.some((value) => typeof value === "number" && Number.isFinite(value) && value > MAX_FOLDED_SIZE) &&
    /repeat|pad/.test(name)
  )
    return undefined;
  const pattern = values[0] instanceof RegExp ? values[0].source : /match|search/.test(name) ? values[0] : undefined;
  if (typeof pattern === "string" && mayStall(pattern, String(receiver))) return undefined;
  const implementation = name
    .split(".")
    .reduce<unknown>((holder, key) => Reflect.get(holder as object, key), globalThis);
  let result: unknown;
  try {
    result = Reflect.apply(implementation as () => unknown, receiver, values);
  } catch {
    return m.fail();
  }
  return fromNative(m, result);
}

/** Calls each function among `values` as a pattern's replacer is called. */
export function callBack(m: Machine, values: readonly Value[], shape: Shape, region: number = REGIONS.frozen): void {
  noteCalls(m, values);
  for (const { alt, guard } of values.flat()) {
    if (!["closure", "token", "builtin"].includes(alt.kind)) continue;
    const once = (): void => {
      const handle = m.handle();
      const args = tabulate(lengthOf(handle), (index: Term) =>
        unknown(shape, inside("element", handle, index), region),
      );
      inspect(m, [m.call(only(alt), UNDEFINED, args)]);
    };
    m.branch(guard.free.every((free) => m.scope.includes(free)) ? guard : m.coin(), () => anyNumberOfTimes(m, once));
  }
}

export function callHarmless(m: Machine, name: string, spec: Harmless, call: Invocation): Value {
  const folded = spec.varies && !(m.mode.script && name.endsWith("localeCompare")) ? undefined : fold(m, name, call);
  if (folded) return folded;
  const values = [...(name.includes(".prototype.") ? [call.self] : []), ...elementsOf(call.args)];
  if (spec.iterates) refuseIterators(m, values);
  const hooked = (spec.converts === false && name.startsWith("console.") ? runHooks : inspect)(m, values);
  if (spec.callsBack) callBack(m, values, ANY);
  const primitive = (value: Value): boolean =>
    value.every(({ alt }) => isPlain(alt) || (alt.kind === "regexp" && !alt.flags.includes("y")));
  const stable = !spec.varies && knownItems(call.args) && values.every(primitive);
  const keys = stable
    ? values.map((value) =>
        value[0]?.alt.kind === "regexp" && value.length === 1 ? key(idOf(value[0].alt)) : keyTerm(m, value),
      )
    : [];
  const handle = stable ? inside(name, ...keys) : m.handle();
  m.lose(handle, `where it comes out of \`${name.replace(/^\w+\.prototype\./, "")}\`, which is not modelled exactly`);
  if (spec.throws && stable && m.mode.rounds === undefined) m.failIf(applyNamed("throws", "Bool", [handle]));
  else if (spec.throws || hooked || (spec.converts !== false && !values.every(primitive))) m.mayFail();
  const holdsObjects = spec.returns.some((part) => part.kind === "object" || part.kind === "any");
  return unknown(spec.returns, handle, holdsObjects ? m.allocateRegion(`result ${m.site()}`, stable) : REGIONS.frozen);
}

export const harmless = (table: Record<string, Harmless>): Natives =>
  Object.fromEntries(
    Object.entries(table).map(([name, spec]) => [
      name,
      (m: Machine, call: Invocation) => callHarmless(m, name, spec, call),
    ]),
  );

export const HARMLESS_NATIVES = harmless(HARMLESS);
