// Property keys: names, indices and symbols.
import { isInteger, le } from "../../smt/arithmetic.js";
import { and, constantLeaves, eq, not } from "../../smt/logic.js";
import { type Term, ZERO } from "../../smt/term.js";
import { cases, resolve } from "../data/memory.js";
import { LOOKS } from "../data/reads.js";
import type { Machine } from "../machine.js";
import { toCount } from "../values/numbers.js";
import { knownKey, type Name } from "../values/tables.js";
import type { Key, Num, Value } from "../values/types.js";
import { numeral, only, when } from "../values/value.js";
import { mayBeSymbol, numberToText, textOfPrimitive, toPrimitive } from "./convert.js";
import { ELEMENT } from "./instance-members.js";

/** A number is kept as one, since it is usually an index. */
export type PropertyKey = Name | Num;

/** Where a write to a computed key that turns out to be `__proto__` puts the new prototype. */
export const REPLACED_PROTOTYPE = Symbol("#prototype");

const isNum = (key: PropertyKey): key is Num => typeof key !== "symbol" && "nan" in key;
export const toName = (key: PropertyKey): Name => (isNum(key) ? numberToText(key) : key);
export const isPrivate = (name: Name | Key): boolean => typeof name === "symbol" && name.description!.startsWith("#");

/** The key as a built-in object with hidden state sees it. */
export const instanceKey = (key: PropertyKey): Key | undefined =>
  knownKey(toName(key)) ?? (isNum(key) ? ELEMENT : undefined);

/** The look that using the key is. The door takes every numbered property for one of an object's own. */
export const lookAt = (key: PropertyKey): Key => (isNum(key) ? LOOKS.own : (knownKey(key) ?? LOOKS.computed));

const numberWritten = (key: Key | undefined): Num | undefined =>
  typeof key === "string" && String(Number(key)) === key ? numeral(Number(key)) : undefined;

/** The key as an array index, if it is written as one. */
export function asIndex(key: PropertyKey): { valid: Term; index: Term } | undefined {
  const number = isNum(key) ? key : numberWritten(knownKey(key));
  if (!number) return undefined;
  return { valid: and(not(number.nan), isInteger(number.real), le(ZERO, number.real)), index: toCount(number) };
}

/** An unknown symbol is taken for an unknown name, which is only right if it cannot be a symbol that the code uses. */
export function noteSymbolKey(m: Machine, kind: "known" | "unknown"): void {
  if (m.symbolKeys.add(kind).size === 2)
    m.refuse(
      "a symbol as a key, beside a key from outside the run that may be that symbol",
      "Check that the other key is a string.",
    );
}

/** Converts a key, and runs `use` for each that it may be. A choice among a few strings is taken apart. */
export function withKey(m: Machine, key: Value, use: (key: PropertyKey) => Value | void): Value {
  m.branch(when(resolve(m, key), mayBeSymbol), () => noteSymbolKey(m, "unknown"));
  return cases(m, toPrimitive(m, key), (alt) => {
    if (alt.kind === "symbol" && !isPrivate(alt.key)) noteSymbolKey(m, "known");
    if (alt.kind === "symbol") return m.alive ? use(alt.key) : undefined;
    if (alt.kind === "number") return use(alt);
    const text = textOfPrimitive(m, only(alt));
    const among = ([first, ...others]: Term[]): Value | void =>
      others.length === 0
        ? use(first!)
        : m.branch(
            eq(text, first!),
            () => use(first!),
            () => among(others),
          );
    return among(constantLeaves(text) ?? [text]);
  });
}
