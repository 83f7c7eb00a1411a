// One row for each built-in, which the evaluator and the whole-program index both read.
//
// Sound because what a row leaves out is taken at its worst: no model, exact on plain primitives only, arguments escape.

/** A `promise` is one of nothing, which may be rejected with anything. */
export type Type = "string" | "number" | "integer" | "boolean" | "bigint" | "undefined" | "promise";
export type Result = Type | { readonly instance: string };
/** A kind of operand. evaluate/builtins/compared.ts has the test for each. */
export type Kind = "any" | "plain" | "string" | "object" | "function" | "data" | "converted" | "Array" | Timer;
type Timer = "Timeout" | "Immediate";

export interface Row {
  /** It cannot act, and gives any value of these types. Without this, a run can call it only if a function models it. */
  readonly returns?: Result | readonly Result[];
  /** It may throw even when given primitives. */
  readonly throws?: boolean;
  /** Its result depends on more than its arguments, such as the locale or the time. */
  readonly varies?: boolean;
  /** A function among its arguments is called, any number of times, with strings and positions. */
  readonly callsBack?: boolean;
  /** The position of an argument whose methods it may call, whatever their names. */
  readonly callsInto?: number;
  /** It hands its arguments to a method of each element. */
  readonly forwards?: boolean;
  /** False if it turns no argument into a number or a string, which is what may throw. */
  readonly converts?: boolean;
  /** It may loop over its arguments, or read options from them. */
  readonly iterates?: boolean;
  /** What its model is exact for, if more than plain primitives. The last kind is also that of every later argument. */
  readonly operands?: readonly [receiver: Kind, first: Kind, ...others: Kind[]];
  /** It only reads its arguments, and gives a primitive or a new object with hidden state. Without this, they escape. */
  readonly readsOnly?: "primitive" | "native";
  /** A member that the oldest supported Node lacks. It may be there or not, whichever Node builds. */
  readonly newer?: boolean;
}

/** It keeps, compares or calls its operands, converts them as the language does, or is only known to be harmless. */
const ANY: Row = { operands: ["any", "any"] };
const READS: Row = { readsOnly: "primitive" };
const PURE: Row = { ...ANY, ...READS };
const TEXT: Row = { operands: ["string", "converted"] };
const FICKLE: Row = { ...ANY, throws: true, varies: true };
const LOCALISED: Row = { ...FICKLE, returns: "string", iterates: true };
const makes = (instance: string): Row => ({ ...ANY, returns: { instance }, varies: true, readsOnly: "native" });

const PATHS = "basename dirname extname join normalize relative resolve";
const FORMATS = "NumberFormat DateTimeFormat RelativeTimeFormat ListFormat PluralRules Collator DisplayNames";
const EQUALS = "equal notEqual strictEqual notStrictEqual deepEqual notDeepEqual deepStrictEqual notDeepStrictEqual";

/** A key lists names as JavaScript gives them. `Math.{min max}` is short for `Math.min Math.max`. */
const TABLE: Record<string, Row> = {
  // Harmless: the row is the model.
  "String.prototype.{toLowerCase toUpperCase toWellFormed substr trimLeft trimRight}": { ...TEXT, returns: "string" },
  "String.prototype.normalize": { ...TEXT, returns: "string", throws: true },
  "String.prototype.lastIndexOf": { ...TEXT, returns: "integer" },
  "String.prototype.charCodeAt": { ...TEXT, returns: "number" },
  "String.prototype.codePointAt": { ...TEXT, returns: ["integer", "undefined"] },
  "String.prototype.isWellFormed": { ...TEXT, returns: "boolean" },
  "String.prototype.search": { operands: ["string", "data", "any"], returns: "integer", throws: true },
  "String.prototype.{toLocaleLowerCase toLocaleUpperCase}": { ...LOCALISED, operands: ["string", "any"] },
  "String.prototype.localeCompare": { ...LOCALISED, operands: ["string", "any"], returns: "integer" },
  "String.{fromCharCode fromCodePoint} atob btoa": { ...PURE, returns: "string", throws: true },
  "encodeURI encodeURIComponent decodeURI decodeURIComponent": { ...PURE, returns: "string", throws: true },
  // `String.raw` varies because the `raw` of a template's strings is not among their known data.
  "String.raw node:util.format node:crypto.randomUUID": { ...FICKLE, ...READS, returns: "string" },
  "Number.prototype.{toExponential toPrecision}": { ...ANY, returns: "string", throws: true },
  "Number.prototype.toLocaleString BigInt.prototype.{toString toLocaleString}": LOCALISED,
  "Array.prototype.toLocaleString": { ...LOCALISED, forwards: true },
  "Array.prototype.toString": { ...ANY, returns: "string" },
  "Object.prototype.toString RegExp.prototype.toString Date": { ...ANY, returns: "string", varies: true },
  "Object.prototype.toLocaleString": { operands: ["data", "any"], returns: "string", varies: true },
  "Object.isFrozen": { ...PURE, returns: "boolean", varies: true },
  "Math.{sqrt cbrt exp expm1 log log2 log10 log1p hypot fround}": { ...PURE, returns: "number" },
  "Math.{sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh}": { ...PURE, returns: "number" },
  "Math.{imul clz32}": { ...PURE, returns: "integer" },
  "Math.atan2 Date.{parse UTC} performance.now": { ...PURE, returns: "number", varies: true },
  "parseInt parseFloat Number.{parseInt parseFloat}": { ...PURE, returns: "number" },
  BigInt: { ...PURE, returns: "bigint", throws: true },
  clearTimeout: { operands: ["any", "Timeout", "any"], returns: "undefined", varies: true, converts: false },
  clearImmediate: { operands: ["any", "Immediate", "any"], returns: "undefined", varies: true, converts: false },
  "console.{groupEnd assert count time timeEnd timeLog}": { ...PURE, returns: "undefined", varies: true },
  "console.dir": { ...PURE, returns: "undefined", varies: true, callsInto: 1 },
  "console.table": { ...FICKLE, ...READS, returns: "undefined" },
  "crypto.randomUUID": { ...PURE, returns: "string", varies: true },
  "URL.canParse": { ...PURE, returns: "boolean" },
  "new Date": makes("Date"),
  "new URL": { ...makes("URL"), throws: true },
  "new URLSearchParams": { ...makes("URLSearchParams"), iterates: true },
  "new Headers": { ...makes("Headers"), throws: true, iterates: true },
  "new TextEncoder": { ...makes("TextEncoder"), iterates: true },
  "new TextDecoder": { ...makes("TextDecoder"), throws: true, iterates: true },
  [`Intl.{${FORMATS}} new Intl.{${FORMATS}}`]: { ...makes("Intl"), throws: true, iterates: true },
  "AbortSignal.timeout": { ...FICKLE, returns: { instance: "AbortSignal" } },
  "Buffer.{alloc concat}": { ...FICKLE, returns: { instance: "Uint8Array" } },
  "Buffer.byteLength": { ...FICKLE, returns: "integer" },
  "Buffer.isBuffer node:path.posix.isAbsolute": { ...FICKLE, returns: "boolean" },
  [`node:path.posix.{${PATHS}}`]: { ...FICKLE, returns: "string" },
  [`node:path.{${PATHS}}`]: { ...FICKLE, ...READS, returns: "string" },
  "node:path.isAbsolute": { ...FICKLE, ...READS, returns: "boolean" },
  "node:crypto.{createHash createHmac}": { ...FICKLE, returns: { instance: "Hash" } },
  "node:util.aborted": { ...ANY, returns: "promise", varies: true, callsInto: 0 },

  // Modelled by a function, in evaluate/builtins or evaluate/prelude.
  "String.prototype.{toString valueOf at charAt slice substring concat repeat padStart padEnd}": TEXT,
  "String.prototype.{trim trimStart trimEnd startsWith endsWith includes indexOf}": TEXT,
  "String.prototype.{replace replaceAll match matchAll}": { operands: ["string", "data", "any"] },
  "String.prototype.split": { operands: ["string", "data", "converted"] },
  "RegExp.prototype.{test exec} Number.prototype.{toString toFixed}": { operands: ["any", "converted"] },
  "String Number Boolean isNaN isFinite Number.{isNaN isFinite isInteger isSafeInteger} Date.now": PURE,
  "Math.{abs floor ceil trunc round sign pow min max random} Object.{is hasOwn} Reflect.has Array.isArray": PURE,
  "console.{log info warn error debug trace group groupCollapsed} node:assert node:assert.ok": PURE,
  "Number.prototype.valueOf Boolean.prototype.{toString valueOf} Function.prototype.{call apply} new RegExp": ANY,
  "Object.{keys values entries fromEntries assign create freeze seal setPrototypeOf prototype.hasOwnProperty}": ANY,
  "Object.prototype.valueOf": { operands: ["object", "any"] },
  "Function.prototype.bind": { operands: ["function", "any"] },
  "Reflect.apply": { operands: ["any", "any", "any", "object", "any"] },
  "Array new Array Array.prototype.{push unshift pop shift reverse sort concat toReversed toSorted keys values}": ANY,
  "Array.prototype.{entries forEach map flatMap filter some every find findIndex findLast findLastIndex}": ANY,
  "Array.prototype.{reduce reduceRight} Iterator.prototype.next": ANY,
  "Array.prototype.{at slice flat join}": { operands: ["any", "converted"] },
  "Array.prototype.{includes indexOf lastIndexOf fill}": { operands: ["any", "any", "converted"] },
  "Array.prototype.{splice toSpliced}": { operands: ["any", "converted", "converted", "any"] },
  "Array.prototype.with": { operands: ["any", "converted", "any"] },
  "Array.{from of}": { operands: ["Array", "any"] },
  "Array.fromAsync": { operands: ["Array", "any"], newer: true },
  "new Set Set.prototype.{add has delete clear forEach keys values entries}": ANY,
  "Set.prototype.{union intersection difference isSubsetOf isSupersetOf isDisjointFrom}": { ...ANY, newer: true },
  "new Map Map.prototype.{get set has delete clear forEach keys values entries}": ANY,
  "Map.groupBy Object.groupBy": { ...ANY, newer: true },
  "new Promise Promise.{resolve reject all allSettled race any} Promise.prototype.{then catch finally}": ANY,
  "JSON.{parse stringify} Error.captureStackTrace setImmediate setInterval queueMicrotask": ANY,
  "new Response new Uint8Array Buffer.from node:crypto.{randomInt randomBytes}": ANY,
  structuredClone: { operands: ["any", "any", "plain", "any"] },
  setTimeout: { operands: ["any", "any", "converted", "any"] },
  "node:timers/promises.setTimeout": { operands: ["any", "converted", "any", "data", "any"] },
  "<either> <wrongChoice> <waitForever> <anyBoolean> <anyNumber> <anyString> <mayThrow> <primitive>": READS,

  // With no model of their own. The index meets them all the same.
  "Set.prototype.symmetricDifference Map.prototype.{getOrInsert getOrInsertComputed}": { newer: true },
  "Symbol Symbol.for String.{call apply} Number.{call apply} Object.prototype.{hasOwnProperty toString}.call": READS,
  "Math.{f16round sumPrecise} console.timeStamp process.cwd node:os.{hostname homedir tmpdir}": READS,
  "node:util.{inspect isDeepStrictEqual} node:assert/strict node:assert/strict.ok": READS,
  [`node:assert{. /strict.}{match partialDeepStrictEqual ${EQUALS}}`]: READS,
  "Intl.{Segmenter Locale DurationFormat getCanonicalLocales supportedValuesOf}": { readsOnly: "native" },
};

function expand(name: string): string[] {
  const [braces, choices] = /\{(.*?)\}/.exec(name) ?? [];
  return braces ? choices!.split(" ").flatMap((choice) => expand(name.replace(braces, choice))) : [name];
}

const namesIn = (key: string): string[] => key.match(/(?:new )?(?:\{.*?\}|\S)+/g)!.flatMap(expand);
export const ROWS = Object.entries(TABLE).flatMap(([key, row]) => namesIn(key).map((name) => [name, row] as const));
const BY_NAME = new Map(ROWS);

export const rowOf = (name: string): Row => BY_NAME.get(name) ?? {};

/** For the index, which does not tell `new X()` from `X()`. */
export const readsOnly = (name: string): Row["readsOnly"] => rowOf(`new ${name}`).readsOnly ?? rowOf(name).readsOnly;

export const newerMembers = (owner: string): string[] =>
  ROWS.flatMap(([name, { newer }]) => (newer && name.startsWith(`${owner}.`) ? name.slice(owner.length + 1) : []));
