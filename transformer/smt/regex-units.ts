// Sets of UTF-16 code units, and the set that one character of a pattern matches.
// The engine itself is asked for that set, so case folding and Unicode properties are JavaScript's own.
import type { AST } from "@eslint-community/regexpp";

/** Inclusive ranges. */
export type Units = readonly (readonly [from: number, to: number])[];
export type OneCharacter = AST.Character | AST.CharacterClass | AST.CharacterSet;

export const EVERY_UNIT: Units = [[0, 0xffff]];
export const LEADS: Units = [[0xd800, 0xdbff]];
export const TRAILS: Units = [[0xdc00, 0xdfff]];
export const SURROGATES: Units = [[0xd800, 0xdfff]];
export const LINE_ENDS: Units = [
  [0x0a, 0x0a],
  [0x0d, 0x0d],
  [0x2028, 0x2029],
];

export function without(units: Units, removed: Units): Units {
  return removed.reduce<Units>(
    (rest, [low, high]) =>
      rest
        .flatMap(([from, to]): Units => [
          [from, Math.min(to, low - 1)],
          [Math.max(from, high + 1), to],
        ])
        .filter(([from, to]) => from <= to),
    units,
  );
}

export function overlap(left: Units, right: Units): boolean {
  return left.some(([from, to]) => right.some(([low, high]) => from <= high && low <= to));
}

export interface Matched {
  /** Under `u`, without the surrogates. */
  units: Units;
  /** Under `u`, whether it may match a surrogate pair or a lone surrogate. */
  someWide: boolean;
  /** Under `u`, whether it matches every surrogate pair. */
  everyPair: boolean;
}

const known = new Map<string, Matched>();

export function matchedBy(node: OneCharacter, flags: string): Matched {
  if (node.type !== "Character") return matchedBySource(node.raw, flags);
  const unicode = flags.includes("u");
  if (!flags.includes("i") && (!unicode || node.value < 0xd800)) {
    return { units: [[node.value, node.value]], someWide: false, everyPair: false };
  }
  // Its own spelling may mean something else alone, as `\c` and `{` do.
  const digits = node.value.toString(16).padStart(4, "0");
  return matchedBySource(unicode ? `\\u{${digits}}` : `\\u${digits}`, flags);
}

export function matchedBySource(source: string, flags: string): Matched {
  const relevant = flags.replace(/[^isu]/g, "");
  const key = `${relevant}/${source}`;
  let matched = known.get(key);
  if (!matched) known.set(key, (matched = scan(source, relevant)));
  return matched;
}

function scan(source: string, flags: string): Matched {
  const runs = (from: number, to: number): Units =>
    [...characters(from, to).matchAll(new RegExp(`${source}{1,1024}`, `${flags}g`))].reduce<[number, number][]>(
      (ranges, { index, 0: run }) => {
        const last = ranges.at(-1);
        if (last?.[1] === from + index - 1) last[1] += run.length;
        else ranges.push([from + index, from + index + run.length - 1]);
        return ranges;
      },
      [],
    );
  if (!flags.includes("u")) return { units: runs(0, 0xffff), someWide: false, everyPair: false };

  const one = new RegExp(source, flags);
  const pairs = characters(0x10000, 0x10ffff);
  return {
    units: [...runs(0, 0xd7ff), ...runs(0xe000, 0xffff)],
    // Leads and trails apart, or two of them would pair up.
    someWide: [characters(0xd800, 0xdbff), characters(0xdc00, 0xdfff), pairs].some((text) => one.test(text)),
    everyPair: pairs.replace(new RegExp(`${source}{1,1024}`, `${flags}g`), "") === "",
  };
}

const alphabets = new Map<string, string>();

/** Every code point from `from` to `to`, in order. */
function characters(from: number, to: number): string {
  const key = `${from}-${to}`;
  let text = alphabets.get(key);
  if (text === undefined) {
    text = "";
    for (let start = from; start <= to; start += 1024) {
      const codes: number[] = [];
      for (let code = start; code <= Math.min(to, start + 1023); code++) codes.push(code);
      text += String.fromCodePoint(...codes);
    }
    alphabets.set(key, text);
  }
  return text;
}
