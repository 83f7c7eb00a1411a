// `replace` and `replaceAll`, for the chains of them that make a slug or a file name, or defuse a word.
//
// Sound because a result is made of the original's units and the replacement's, less any that the pattern always removes.
// A word in it is in a stretch of the original that had no match, unless a replacement helped to form it.
import { le, multiply, sum } from "../../smt/arithmetic.js";
import { all, and, implies } from "../../smt/logic.js";
import { parsePattern } from "../../smt/regex.js";
import { concat, has, length, matches, mayStall, textOf } from "../../smt/strings.js";
import { applyNamed, constant, FALSE, type Sym, type Term, TRUE } from "../../smt/term.js";
import { toText } from "../language/convert.js";
import type { Machine } from "../machine.js";
import { listOf } from "../values/lists.js";
import { STRING } from "../values/shapes.js";
import type { Alt, Value } from "../values/types.js";
import { knownText, literal, sole, string, UNDEFINED } from "../values/value.js";
import { callHarmless } from "./harmless.js";
import type { Invocation } from "./native.js";
import { mayForm, wordsOf } from "./words.js";

/** The only characters that a string can hold, as the alternatives of a pattern. */
interface Alphabet {
  readonly flags: string;
  readonly units: string;
}

const patternOf = ({ flags, units }: Alphabet): string => `${flags}/^(?:${units})*$`;

/** What a replacement leaves of the text, if it removes every character outside one class. */
function keptBy(pattern: Alt): Alphabet | undefined {
  if (pattern.kind !== "regexp" || !/^gi?$/.test(pattern.flags)) return undefined;
  const [only, ...others] = parsePattern(pattern.source, pattern.flags)?.alternatives ?? [];
  if (only?.elements.length !== 1 || others.length > 0) return undefined;
  const node = only.elements[0]!;
  const isRun = node.type === "Quantifier" && node.min === 1 && node.max === Infinity && node.greedy;
  const removed = isRun ? node.element : node;
  if (removed.type !== "CharacterClass" || !removed.negate || removed.elements.length === 0) return undefined;
  return { flags: pattern.flags.slice(1), units: `[${removed.raw.slice("[^".length).replace(/^\^/, "\\^")}` };
}

/** For one run with known values. */
function byCallback(m: Machine, name: string, text: string | undefined, { arg }: Invocation): Value | undefined {
  const pattern = sole(arg(0));
  if (!m.mode.script || text === undefined || pattern?.kind !== "regexp" || sole(arg(1))?.kind !== "closure") return;
  const { source, flags } = pattern;
  if (
    mayStall(source, text) ||
    /y/.test(flags) ||
    /\(\?<\w/.test(source) ||
    (name === "replaceAll" && !/g/.test(flags))
  )
    return;
  const pieces: Term[] = [];
  let end = 0;
  text.replace(new RegExp(source, flags), (...found: (string | number | undefined)[]) => {
    const start = found.at(-2) as number;
    pieces.push(constant(text.slice(end, start)), toText(m, m.call(arg(1), UNDEFINED, listOf(found.map(literal)))));
    end = start + (found[0] as string).length;
    return "";
  });
  return string(concat([...pieces, constant(text.slice(end))]));
}

/** What is known of a result, given the original; and what a later replacement can then keep true. */
interface Knowledge {
  law(result: Term, original: Term): Term;
  readonly alphabet?: Alphabet;
  readonly lacks?: readonly string[];
}

function byAlphabet(pattern: Alt, replacement: string, before?: Alphabet): Knowledge | undefined {
  const removal = keptBy(pattern);
  const kept = removal ?? before;
  if (!kept) return undefined;
  const added = replacement.split("").map((unit) => `|\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const alphabet = { flags: kept.flags, units: kept.units + added.join("") };
  // Only a removal is known never to match the empty string, which would put a replacement between every two units.
  const longest = (original: Term): Term =>
    removal
      ? multiply(constant(Math.max(1, replacement.length)), length(original))
      : sum([length(original)], [replacement.length + 1, replacement.length]);
  const law = (result: Term, original: Term): Term => {
    const spelled = matches(result, patternOf(alphabet));
    return and(
      removal ? spelled : implies(matches(original, patternOf(kept)), spelled),
      le(length(result), longest(original)),
    );
  };
  return { law, alphabet };
}

/** `sought` are replaced wherever they occur, and no match is shorter than all of them. */
function byWords(sought: readonly string[], replacement: string, before: readonly string[]): Knowledge | undefined {
  const lacks = [...new Set([...sought, ...before])].filter((word) => !mayForm(word, replacement));
  if (sought.length + lacks.length === 0) return undefined;
  const growth = Math.max(1, ...sought.map((word) => Math.ceil(replacement.length / word.length)));
  const law = (result: Term, original: Term): Term => {
    const isIn = (text: Term, word: string): Term => has("contains", text, constant(word));
    return and(
      sought.length > 0 ? le(length(result), multiply(constant(growth), length(original))) : TRUE,
      ...lacks.map((word) => implies(isIn(result, word), sought.includes(word) ? FALSE : isIn(original, word))),
    );
  };
  return { law, lacks };
}

/** By the function that gave the result. Its law says when the result has that alphabet, or lacks those words. */
const earlier = new WeakMap<Sym, Omit<Knowledge, "law">>();

function knowledgeOf(name: string, text: Term, pattern: Alt, replacement: string): Knowledge[] {
  const { alphabet, lacks = [] } = (text.symbol && earlier.get(text.symbol)) ?? {};
  const word = pattern.kind === "string" ? textOf(pattern.term) : undefined;
  const isPlain = pattern.kind === "regexp" && (name === "replace" ? /^[gimsu]*$/ : /^g[imsu]*$/).test(pattern.flags);
  if ((!isPlain && !word) || replacement.includes("$")) return [];
  const isGlobal = isPlain ? /^g[ims]*$/.test(pattern.flags) : name === "replaceAll";
  const sought = !isGlobal ? [] : isPlain ? wordsOf(pattern.source, pattern.flags) : [word!];
  return [byAlphabet(pattern, replacement, alphabet) ?? [], byWords(sought, replacement, lacks) ?? []].flat();
}

export function replacing(name: string): (m: Machine, text: Term, call: Invocation) => Value {
  return (m, text, call) => {
    const exact = byCallback(m, name, textOf(text), call);
    if (exact) return exact;
    const [pattern, replacement] = [sole(call.arg(0)), knownText(call.arg(1))];
    const known = pattern && replacement !== undefined ? knowledgeOf(name, text, pattern, replacement) : [];
    if (!pattern || known.length === 0) {
      const throws = name === "replaceAll" && pattern?.kind !== "string";
      return callHarmless(m, `String.prototype.${name}`, { returns: STRING, callsBack: true, throws }, call);
    }
    const sought = pattern.kind === "regexp" ? [pattern.source, pattern.flags] : { [name]: knownText(call.arg(0)) };
    const law = (result: Term, original: Term): Term => all(known.map((each) => each.law(result, original)));
    const result = applyNamed(`replace ${JSON.stringify([sought, replacement, known])}`, "String", [text], { law });
    earlier.set(result.symbol!, Object.assign({}, ...known) as Knowledge);
    return string(result);
  };
}
