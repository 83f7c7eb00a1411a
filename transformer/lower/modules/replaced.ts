// A built-in that the program replaces is the program's code, so each use of one becomes `unsupported`.
//
// Sound because the index sees every write to a built-in, through any alias, and a use is any mention that leads to
// the replaced member or to an object that holds it. What JavaScript or the runtime calls by itself, every entry uses.
import { isTestFile } from "../../files.js";
import { sequence, unsupported } from "../../ir/build.js";
import type { Expr, Span } from "../../ir/nodes.js";
import type { Entry, Replacement } from "../../ir/program.js";
import { modelAt } from "../../models/format.js";
import { SYMBOL } from "../../points-to/graph.js";
import { keyOf } from "../../points-to/heap.js";

/** What the runtime, the compiler's helpers and other built-ins are made of. */
const CORE =
  /^(Object|Function|Array|String|Number|Boolean|Symbol|RegExp|(Weak)?(Map|Set)|Promise|Reflect|JSON|Error)$/;
/** Members that are called with no mention of them. */
const HOOK = /^(then|toString|valueOf|next|return|constructor|toJSON|prepareStackTrace)$/;
/** These decide which code an import gets. */
const LOADER = /^(require\.(cache|extensions)|node:module)(\.|$)/;
/** A library that uses one of these has a model that does too, or none. */
const SHOWN = /^(fetch|process|console)(\.|$)/;
/** Node writes these in JavaScript, with its own copies of the language's built-ins. They may use whatever `isShared`. */
const IN_NODE =
  /^(console|(set|clear)[A-Z]\w+|queueMicrotask|structuredClone|atob|btoa|URL\w*|Text\w+|Buffer|Abort\w+|performance|crypto|node:)/;
/** These come from a library that Node bundles. */
const BUNDLED = /^(Response|Headers)\b/;
/** What the console and the loggers print by. */
const OUTPUT = /^(process\.(std(out|err)|nextTick)|console\._|node:(events|stream|net|tty)\b)/;
/** What else of Node's the modelled libraries use. */
const OF_NODE = /^node:(fs\.(default\.)?write(Sync)?$|crypto\.|os\.|util\.)/;
/** These write to the stream. The console's other methods call them. */
const PRINTS = /^console\.(log|info|debug|warn|error)$/;

/** Each way in which one object has two names, and the name to keep. */
const ALIASES: [RegExp, string][] = [
  [/^(node:[^.]+)\.default\b/, "$1"],
  [/^node:(path|assert)([./](posix|win32|strict))+\b/, "node:$1"],
  [/^node:crypto\.webcrypto\b/, "crypto"],
  [/^node:(url|util|buffer|perf_hooks)\.(?=(URL(SearchParams)?|Text(En|De)coder|Buffer|performance)\b)/, ""],
  [/^node:timers\.|^node:(?=(console|process|crypto)(\.|$))|^((globalThis|global)(\.|$))+/, ""],
];

export const plainName = (name: string): string =>
  ALIASES.reduce((plain, [alias, kept]) => plain.replace(alias, kept), name);

const nameOf = ({ owner, key }: Replacement): string => [owner, key?.replace(SYMBOL, "@")].filter(Boolean).join(".");
const isWithin = (inner: string, outer: string): boolean => !outer || inner === outer || inner.startsWith(`${outer}.`);
const isPrototype = ({ owner }: Replacement): boolean => /(^|\.)(prototype|__proto__|constructor)(\.|$)/.test(owner);

function exists(name: string): boolean {
  const path = name.split(".");
  const last = path.pop()!;
  const owner = path.reduce<unknown>(
    (holder, key) => Object.getOwnPropertyDescriptor(Object(holder), key)?.value,
    globalThis,
  );
  return last in Object(owner);
}

/** Whether it may be a method of `process` or `Buffer` that returns. */
function isShared(name: string): boolean {
  const [owner, key] = name.split(".");
  if (owner !== "process" && owner !== "Buffer") return false;
  return key === undefined || (key !== "exit" && typeof Reflect.get(globalThis[owner], key) === "function");
}

/** Whether other built-ins and libraries may use it. A test may stub the clock for those as it likes. */
function mayBeUsedWithin(replacement: Replacement): boolean {
  const name = nameOf(replacement);
  if (isTestFile(replacement.span.file) || replacement.isQuiet) return false;
  return OF_NODE.test(name) || isShared(name) || (!SHOWN.test(name) && exists(name));
}

function isEverywhere(replacement: Replacement): boolean {
  const { owner, key } = replacement;
  const name = nameOf(replacement);
  const isImplicit = key === undefined || key.startsWith(SYMBOL) || HOOK.test(key);
  if (name === "" || isWithin(name, "Object.prototype") || LOADER.test(name)) return true;
  if (replacement.isQuiet) return false;
  if (name === "process.env" || /^\w*Error\.prototype\./.test(name)) return true;
  const isCore = CORE.test(name.split(".")[0]!);
  if (isPrototype(replacement))
    return (
      isImplicit ||
      (owner === "prototype" ? key in Array.prototype : isCore ? exists(name) : mayBeUsedWithin(replacement))
    );
  return isCore && (isImplicit || exists(name));
}

function refusal(replacement: Replacement, span: Span): Expr {
  const { file, line } = replacement.span;
  const name = nameOf(replacement) || "globalThis";
  const what = replacement.key === undefined ? `\`${name}\`, a member of which` : `\`${name}\`, which`;
  const instead =
    "Leave the built-in as it is, and call a function of your own. If the replacement makes no effects, list its file under `effectFree`.";
  return unsupported(`${what} ${file}:${line} replaces`, instead, span);
}

/** The built-in that an expression names, as in `console.error`. */
function pathOf(node: Expr): string | undefined {
  if (node.kind === "builtin") return plainName(node.name);
  const owner = node.kind === "get" || node.kind === "invoke" ? pathOf(node.object) : undefined;
  const key = owner === undefined ? undefined : keyOf((node as Expr & { key: Expr }).key);
  return key === undefined ? undefined : plainName([owner, key].filter(Boolean).join("."));
}

/** With `isApplied`, what `path` names is called, and its members are not looked at. */
function leadsTo(replacement: Replacement, path: string, isApplied: boolean): boolean {
  const { owner, key } = replacement;
  const name = key?.startsWith(SYMBOL) ? owner : nameOf(replacement);
  if (isWithin(path, name) || (!isApplied && isWithin(name, path))) return true;
  if (key === "toJSON") return isWithin("JSON.stringify", path);
  if (mayBeUsedWithin(replacement) && (BUNDLED.test(path) || (IN_NODE.test(path) && isShared(name)))) return true;
  if (name === "process.cwd") return isWithin(path, "node:path");
  const isPrinted = OUTPUT.test(name) || (owner === "console" && !PRINTS.test(path));
  return isPrinted && isWithin(path, "console");
}

/** Whether `node` may look the member up on a prototype. */
function looksUp({ owner, key }: Replacement, node: Expr): boolean {
  const isRare = /^(BigInt|Symbol)\./.test(owner);
  if (node.kind === "keysIn") return !isRare;
  const looked = "key" in node ? node.key : node.kind === "binary" && node.operator === "in" && node.left;
  if (!looked || !["get", "invoke", "superGet", "binary"].includes(node.kind)) return false;
  return keyOf(looked) === undefined ? !isRare : keyOf(looked) === key;
}

/** A copy of some IR, in which no replaced built-in is used. */
export function withoutReplaced<T>(ir: T, replaced: readonly Replacement[]): T {
  if (replaced.length === 0) return ir;
  const inherited = replaced.filter(isPrototype);
  const forLibraries = replaced.find(mayBeUsedWithin);
  const copy = (part: unknown, isApplied = false): unknown => {
    if (typeof part !== "object" || part === null) return part;
    if (Array.isArray(part)) return part.map((each) => copy(each));
    const node = part as Expr;
    const path = pathOf(node);
    const used =
      (path !== undefined && replaced.find((each) => leadsTo(each, path, isApplied || node.kind === "invoke"))) ||
      inherited.find((each) => looksUp(each, node));
    if (used) return refusal(used, (node as Expr & { span: Span }).span);
    if (forLibraries && node.kind === "function" && modelAt(node.fn.span))
      return { ...node, fn: { ...node.fn, body: refusal(forLibraries, node.fn.span) } };
    const isInstanceOf = node.kind === "binary" && node.operator === "instanceof";
    const copyAt = (key: string, value: unknown): unknown =>
      key === "object" && path !== undefined
        ? value
        : copy(value, key === "callee" || (key === "right" && isInstanceOf));
    return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, copyAt(key, value)]));
  };
  return copy(ir) as T;
}

export function entryWithoutReplaced(entry: Entry, replaced: readonly Replacement[]): Entry {
  const everywhere = replaced.filter(isEverywhere).map((each) => refusal(each, entry.span));
  if (replaced.length === 0 || entry.malformed) return entry;
  const [callee, guarantees] = withoutReplaced([entry.callee, entry.guarantees] as const, replaced);
  return { ...entry, guarantees, callee: sequence([...everywhere, callee]) };
}
