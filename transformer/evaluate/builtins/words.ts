// The words that a replacement takes out of a text, and whether it may put one back.
import type { AST } from "@eslint-community/regexpp";
import { parsePattern } from "../../smt/regex.js";

const MAX_WORDS = 16;

/** Nothing if the node has anything but characters, choices and `+`, or too many of them. */
function spellings(node: AST.Node): string[] | undefined {
  const combined = (parts: readonly AST.Node[], start: string[], combine: Combine): string[] | undefined =>
    parts.reduce<string[] | undefined>((words, part) => {
      const more = words && spellings(part);
      const next = more && combine(words, more);
      return next && next.length <= MAX_WORDS ? next : undefined;
    }, start);
  switch (node.type) {
    case "Character":
      return [String.fromCodePoint(node.value)];
    case "CharacterClass":
      return node.negate ? undefined : combined(node.elements, [], either);
    case "Quantifier":
      return node.min === 1 ? spellings(node.element) : undefined;
    case "Alternative":
      return combined(node.elements, [""], inTurn);
    case "Pattern":
    case "Group":
    case "CapturingGroup":
      return combined(node.alternatives, [], either);
    default:
      return undefined;
  }
}

type Combine = (a: string[], b: string[]) => string[];
const either: Combine = (a, b) => [...a, ...b];
const inTurn: Combine = (a, b) => a.flatMap((first) => b.map((second) => first + second));

/** Words that the pattern matches wherever they stand, its shortest among them. None if it can match the empty text. */
export function wordsOf(source: string, flags: string): string[] {
  const root = parsePattern(source, flags);
  const words = (root && spellings(root)) ?? [];
  return words.includes("") ? [] : words;
}

/** Whether `word` can overlap `replacement`, or lie across the gap that an empty one leaves. */
export function mayForm(word: string, replacement: string): boolean {
  for (let shift = 1 - word.length; shift < replacement.length; shift++) {
    const overlap = replacement.slice(Math.max(0, shift), shift + word.length);
    if (word.startsWith(overlap, Math.max(0, -shift))) return true;
  }
  return false;
}
