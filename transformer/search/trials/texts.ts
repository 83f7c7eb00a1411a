// Strings that a pattern is likely to accept.
import type { AST } from "@eslint-community/regexpp";
import { parsePattern } from "../../smt/regex.js";
import type { Dice } from "./dice.js";

const UNITS = [..."a1A_ -.@/;x"];

/** `words` may stand where it accepts any text. */
export function textFor(source: string, flags: string, words: readonly string[], dice: Dice): string {
  const either = ({ alternatives }: { alternatives: AST.Alternative[] }): string =>
    dice.pick(alternatives).elements.map(spell).join("");
  const spell = (node: AST.Element): string => {
    switch (node.type) {
      case "Character":
        return String.fromCodePoint(node.value);
      case "Group":
      case "CapturingGroup":
        return either(node);
      case "Quantifier": {
        const isAnyText = node.max === Infinity && node.element.raw === "." && words.length > 0;
        if (isAnyText || (node.max === Infinity && node.element.raw === "\\w" && words.length > 0 && dice.oneIn(2)))
          return `${isAnyText && dice.oneIn(2) ? "a" : ""}${dice.pick(words)}`;
        const count = Math.min(node.max, node.min + dice.below(2), 100);
        return Array.from({ length: count }, () => spell(node.element)).join("");
      }
      case "CharacterClass":
      case "CharacterSet": {
        const one = new RegExp(node.raw, flags.replace(/[gy]/g, ""));
        const fitting = [...UNITS, ...node.raw].filter((unit) => one.test(unit));
        return dice.oneIn(2) ? (fitting[0] ?? "") : (dice.pick(fitting) ?? "");
      }
      default:
        return "";
    }
  };
  const pattern = parsePattern(source, flags);
  return pattern ? either(pattern).slice(0, 1000) : "";
}
