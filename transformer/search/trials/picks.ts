// The values that are worth trying at a place, given what it has now and what it was compared with.
import { SOME_DAY } from "../../evaluate/builtins/dates.js";
import type { Clue } from "./clues.js";
import type { Dice } from "./dice.js";
import { ARGUMENT, COUNT, type Pick, type Place } from "./recipe.js";
import { textFor } from "./texts.js";

const DAY = 86_400_000;
const MAX_TEXT = 5000;
const LARGE = 1e6;
/** A longer list is only tried as a run is made longer. */
const SHORT_LIST = 20;

const plain = (...values: (string | number)[]): Pick[] => values.map((value) => ({ value }));
const dayText = (days: number): string => new Date(SOME_DAY + days * DAY).toISOString();
const filler = (length: number): string => "x".repeat(Math.min(Math.max(0, length) || 0, MAX_TEXT));
/** A text that is compared with itself would double for ever. */
const isSmallEnough = ({ value }: Pick): boolean => String(value).length <= 4 * MAX_TEXT;

/** The likeliest come first, here and below. */
function forText({ how, own: piece, other, argument }: Clue, now: Pick, words: readonly string[], dice: Dice): Pick[] {
  const own = String(now.value);
  const edited = (...values: string[]): Pick[] => values.map((value) => ({ ...now, value }));
  // What was compared may be a part of it, such as a line or a group of a match.
  const isPart = typeof piece === "string" && piece !== "" && piece !== own && own.includes(piece);
  const starts = isPart ? [...new Set([own.indexOf(piece), own.lastIndexOf(piece)])] : [];
  const spliced = (value: string): string[] =>
    starts.map((at) => own.slice(0, at) + value + own.slice(at + String(piece).length));
  const inPlace = (...values: string[]): Pick[] => (isPart ? edited(...values.flatMap(spliced)) : plain(...values));
  if (/^(?:Date|parse)$/.test(how)) return plain(dayText(-400), dayText(7), dayText(-1).slice(0, 10));
  if (/^(?:Number|parseInt|parseFloat)$/.test(how)) return inPlace(COUNT, String(LARGE));
  if (/^to\w+Case$/.test(how)) return edited(own.toUpperCase());
  if (typeof other === "number")
    return /^[<>]|slice|substring/.test(how) && other > 2 ? edited(own + filler(other)) : [];
  if (typeof other === "object" && other !== null) {
    const text = (): string => textFor((other as RegExp).source, (other as RegExp).flags, words, dice);
    return inPlace(text(), text(), text() + COUNT, text() + (dice.pick(words) ?? ""));
  }
  if (typeof other !== "string" || how === "+") return [];
  const text = argument === undefined ? other : ARGUMENT;
  const given = (...values: string[]): Pick[] => values.map((value) => ({ value, argument }));
  if (how === "startsWith") return given(text + COUNT);
  if (how === "endsWith" || how === "includes") return edited(own + other);
  if (how === "split") return edited(`${own}${other}q`, own + other + own);
  if (/^[<>]/.test(how)) return plain(`0${COUNT}`, `z${COUNT}`);
  if (isPart) return inPlace(other);
  return given(text.replace(/\d+$/, COUNT), text);
}

function forNumber({ how, own, other, argument }: Clue): Pick[] {
  if (/^is(?:Safe)?Integer$/.test(how)) return plain(0.5);
  if (typeof other !== "number" || !/^(?:[<>=]|min|max|includes|has)/.test(how)) return [];
  const given = argument === undefined ? [] : [{ value: other, argument }];
  if (!/^[<>]/.test(how)) return [...given, ...plain(other, LARGE)];
  return [
    ...given,
    ...((own as number) > other ? plain(other, other - 1) : plain(other + 1, Math.max(LARGE, 100 * other))),
  ];
}

export function picksFor(clue: Clue, now: Pick, words: readonly string[], dice: Dice): Pick[] {
  const { place, other, how, argument } = clue;
  if (place.kind === "property") return how === "key" ? plain(1) : [];
  if (place.kind === "option") return argument === undefined ? [] : [{ value: 0, argument }];
  if (place.kind === "text") return forText(clue, now, words, dice).filter(isSmallEnough);
  if (place.kind === "number") return forNumber(clue);
  const isBound = typeof other === "number" && other < SHORT_LIST && /^(?:[<>=]|slice|splice|min)/.test(how);
  return isBound ? plain(other + 2, other) : [];
}

/** The same value every time. */
export const unvarying = ({ value, argument }: Pick): Pick => ({
  value: typeof value === "string" ? value.replaceAll(COUNT, "0") : value,
  argument,
});

/** What is worth trying with no clue. */
export function anyPick(
  place: Place,
  now: Pick,
  words: readonly string[],
  numbers: readonly number[],
  dice: Dice,
): Pick {
  const number = (): number => dice.pick(numbers) ?? 1;
  const word = (): string => dice.pick(words) ?? "";
  if (place.kind === "option") return { value: dice.below(place.options!) };
  if (place.kind === "length") return { value: dice.below(6) };
  if (dice.oneIn(4)) return unvarying(now);
  if (place.kind === "number") {
    const usual = [0, 1, 100, LARGE, number(), number() + 1, Math.ceil(number() * 0.6)];
    return { value: dice.pick(dice.oneIn(6) ? [-1, 0.5, NaN, SOME_DAY] : usual), step: dice.oneIn(4) ? 1 : 0 };
  }
  const own = String(now.value);
  const texts = ["", word(), word() + own, own + word(), own + filler(number()), dayText(-dice.below(400))];
  return { ...now, value: dice.pick(texts) };
}
