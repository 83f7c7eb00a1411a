// Languages known between two bounds.
// Sound because each operation is monotone and is applied to both bounds, except `not`, which swaps them.
import type { Languages, Re } from "./automata.js";
import type { Units } from "./regex-units.js";

/** `lower` ⊆ the language ⊆ `upper`. They are the same object when the language is known exactly. */
export interface Language {
  readonly upper: Re;
  readonly lower: Re;
}

/** Each range adds to the alphabet of every search, and `\p{Lu}` has hundreds. Those past this many are blurred. */
const MAX_RANGES = 24;

const exactly = (re: Re): Language => ({ upper: re, lower: re });
const onBoth = (bound: (side: keyof Language) => Re): Language => ({ upper: bound("upper"), lower: bound("lower") });

export const between = (least: Language, most: Language): Language => ({ upper: most.upper, lower: least.lower });

export const same = (a: Language, b: Language): boolean => a.upper === b.upper && a.lower === b.lower;

/** The operations of `Languages`, on bounds. */
export class Bounds {
  readonly all: Language;
  readonly none: Language;
  readonly empty: Language;
  readonly unknown: Language;

  constructor(private readonly re: Languages) {
    this.all = exactly(re.all);
    this.none = exactly(re.none);
    this.empty = exactly(re.empty);
    this.unknown = between(this.none, this.all);
  }

  text(value: string): Language {
    return exactly(this.re.text(value));
  }

  oneOf(units: Units): Language {
    if (units.length <= MAX_RANGES) return exactly(this.re.or(units.map(([from, to]) => this.re.range(from, to))));
    const sharp = this.oneOf(units.slice(0, MAX_RANGES));
    const lowest = Math.min(...units.slice(MAX_RANGES).map(([from]) => from));
    return between(sharp, this.union([sharp, this.oneOf([[lowest, 0xffff]])]));
  }

  concat(...parts: Language[]): Language {
    return onBoth((side) => this.re.concat(parts.map((part) => part[side])));
  }

  union(parts: Language[]): Language {
    return onBoth((side) => this.re.or(parts.map((part) => part[side])));
  }

  both(left: Language, right: Language): Language {
    return onBoth((side) => this.re.and([left[side], right[side]]));
  }

  not({ upper, lower }: Language): Language {
    return { upper: this.re.not(lower), lower: this.re.not(upper) };
  }

  repeat(body: Language, min: number, max: number): Language {
    return onBoth((side) => this.re.repeat(body[side], min, max));
  }
}
