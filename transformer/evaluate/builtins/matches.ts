// What `exec` and `match` find.
//
// Sound because a match, and each group that took part in it, is a piece of the text that its own part of the pattern
// accepts. That part is read with no assertions and with any text for a backreference, which only accepts more.
import type { AST } from "@eslint-community/regexpp";
import { le, within } from "../../smt/arithmetic.js";
import { all, and, forall, implies } from "../../smt/logic.js";
import { parsePattern } from "../../smt/regex.js";
import { has, length, matches, mayStall, textOf } from "../../smt/strings.js";
import { constant, define, type Term, variable } from "../../smt/term.js";
import { cases } from "../data/memory.js";
import { unknown, view } from "../data/unknown.js";
import { toText } from "../language/convert.js";
import { type Machine, WHILE_LOADING } from "../machine.js";
import { at, listOf } from "../values/lists.js";
import { STRING } from "../values/shapes.js";
import type { Alt, Data, ListObject, Ref, Value } from "../values/types.js";
import { literal, merge, NULL, only, sole, UNDEFINED, when } from "../values/value.js";
import { MATCH, NOTHING_USEFUL } from "./harmless.js";

type Pattern = Alt & { kind: "regexp" };
type Part = AST.Pattern | AST.CapturingGroup;

const MAX_GROUPS = 16;
/** It might be spelt with an exponent. */
const HUGE_COUNT = /\d{10}/;

/** A pattern with `g` or `y` remembers where it stopped, so only one without can be said to match. */
export const test = (m: Machine, { source, flags }: Pattern, text: Term): Term =>
  /[gy]/.test(flags) ? m.coin() : matches(text, `${flags}/${source}`);

/** The part itself, and then its groups as they are numbered. */
function partsOf(node: AST.Node): Part[] {
  const inner: readonly AST.Node[] =
    "alternatives" in node
      ? node.alternatives
      : node.type === "Alternative"
        ? node.elements
        : node.type === "Quantifier"
          ? [node.element]
          : [];
  return [...(node.type === "Pattern" || node.type === "CapturingGroup" ? [node] : []), ...inner.flatMap(partsOf)];
}

function alwaysTakesPart({ parent }: AST.Node): boolean {
  if (!parent) return true;
  const mayBeSkipped =
    parent.type === "Quantifier" ? parent.min === 0 : "alternatives" in parent && parent.alternatives.length > 1;
  return !mayBeSkipped && parent.type !== "Assertion" && alwaysTakesPart(parent);
}

/** A pattern for whatever the node may consume, wherever it stands. */
function consumed(node: AST.Pattern | AST.Element, isUnicode: boolean): string {
  const inner = (each: AST.Element): string => consumed(each, isUnicode);
  if (node.type === "Assertion") return "(?:)";
  if (node.type === "Backreference") return "(?:[^]*)";
  if (node.type === "Quantifier") return `${inner(node.element)}{${node.min},${node.max < Infinity ? node.max : ""}}`;
  if ("alternatives" in node)
    return `(?:${node.alternatives.map(({ elements }) => elements.map(inner).join("")).join("|")})`;
  if (node.type !== "Character") return node.raw;
  return isUnicode ? `\\u{${node.value.toString(16)}}` : `\\u${node.value.toString(16).padStart(4, "0")}`;
}

const isPiece = (piece: Term, text: Term, part: Part, flags: string): Term =>
  and(
    matches(piece, `${flags.replace(/[^isu]/g, "")}/^${consumed(part, flags.includes("u"))}$`),
    has("contains", text, piece),
    le(length(piece), length(text)),
  );

/** The parts of a pattern, if its matches can be relied on. */
function knownParts(m: Machine, { source, flags }: Pattern): Part[] {
  const pattern = parsePattern(source, flags);
  // One that is found as a module loads may have been changed by the time of the run.
  return pattern && m.effectsForbidden !== WHILE_LOADING && !HUGE_COUNT.test(source) ? partsOf(pattern) : [];
}

/** For `match` with `g`. It lists whole matches, and only a group can be `undefined`. */
function everyMatch(m: Machine, pattern: Pattern, text: Term, isMatch: Term): Value {
  const [handle, region] = [m.handle(), m.allocateRegion(`result ${m.site()}`)];
  const [whole] = knownParts(m, pattern);
  if (!whole) return unknown(MATCH, handle, region);
  const shape = { kind: "list", origin: "every match", declared: true, element: STRING } as const;
  const found: Data = { kind: "data", shape, handle, region };
  const { list } = view(found) as ListObject;
  const index = variable("index");
  const fits = when(at(list, index), (alt) => alt.kind === "string" && isPiece(alt.term, text, whole, pattern.flags));
  define(handle, implies(isMatch, forall(index, implies(within(index, list.length), fits))), { depth: 1 });
  return only(found);
}

function anyMatch(m: Machine, pattern: Pattern, text: Term, isMatch: Term): Value {
  const [handle, region] = [m.handle(), m.allocateRegion(`result ${m.site()}`)];
  const parts = knownParts(m, pattern);
  if (parts.length === 0 || parts.length > MAX_GROUPS) return unknown(MATCH, handle, region);
  const items = parts.map((part) => (alwaysTakesPart(part) ? STRING : [...STRING, ...NOTHING_USEFUL]));
  const origin = `match ${items.map((item) => item.length).join("")}`;
  const shape = { kind: "list", origin, declared: true, items, required: items.length, element: [] } as const;
  const found: Data = { kind: "data", shape, handle, region };
  const { list } = view(found) as ListObject;
  const facts = parts.map((part, i) =>
    when(at(list, constant(i)), (alt) => alt.kind !== "string" || isPiece(alt.term, text, part, pattern.flags)),
  );
  define(handle, implies(isMatch, all(facts)), { depth: 1 });
  return only(found);
}

/** For one run with known values. */
function exactMatch(m: Machine, { source, flags }: Pattern, text: string | undefined): Value | undefined {
  if (!m.mode.script || text === undefined || /[dgy]/.test(flags) || mayStall(source, text)) return undefined;
  const found = new RegExp(source, flags).exec(text);
  if (!found) return NULL;
  const list = m.newList(listOf([...found].map(literal)));
  const named = Object.entries(found.groups ?? {}).map(([name, piece]) => [name, literal(piece)] as const);
  const groups = found.groups ? m.newRecord(named, "groups", { kind: "null" }) : UNDEFINED;
  const extras = { groups, index: literal(found.index), input: literal(text) };
  m.matches.set((sole(list) as Ref).address, new Map(Object.entries(extras)));
  return list;
}

/** With `findsAll`, a pattern with `g` gives every match, and no groups. */
export function matchOf(m: Machine, pattern: Value, text: Term, findsAll: boolean): Value {
  const anyList = (): Value => unknown(MATCH, m.handle(), m.allocateRegion(`result ${m.site()}`));
  return cases(m, pattern, (alt) => {
    if (alt.kind !== "regexp") {
      toText(m, only(alt));
      m.mayFail();
      return merge(m.coin(), anyList(), NULL);
    }
    const exact = exactMatch(m, alt, textOf(text));
    if (exact) return exact;
    const isMatch = test(m, alt, text);
    const find = findsAll && alt.flags.includes("g") ? everyMatch : anyMatch;
    return merge(isMatch, find(m, alt, text, isMatch), NULL);
  });
}
