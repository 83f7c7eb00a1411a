// A Decimal is known by the double that `toNumber` gives, and by the side of that double's shortest digits on which it
// lies. Sound because that conversion keeps order. Arithmetic is exact on safe integers, and otherwise only near.
import { anyBoolean, anyNumber, ifGiven, mayThrow, pure, standsFor, unmodelled } from "ts-surety/model";
import { between, someNumber, someText } from "./unknowns.js";

standsFor({ "decimal.js": "^10.3" });

type Value = Decimal | number | string | bigint;

interface Settings {
  precision?: number;
  minE?: number;
  maxE?: number;
}

let hasOtherPrecision = false;
let hasExponentLimits = false;

const notePrecision = (): boolean => (hasOtherPrecision = true);
const noteLimits = (): boolean => (hasExponentLimits = true);

const anySide = (): number => (anyBoolean() ? 0 : anyBoolean() ? 1 : -1);

function make(nearest: number, side: number): Decimal {
  const made = new Decimal(0);
  made.nearest = nearest;
  made.side = side;
  return made;
}

function anyDecimal(...args: unknown[]): Decimal {
  return make(someNumber(...args), anySide());
}

/** Any from `least` to `most`, as JavaScript prints them. */
function within(least: number, most: number): Decimal {
  const [nearest, side] = [between(least, most), anySide()];
  const isOutside = side < 0 ? nearest === least && least > -Infinity : nearest === most && most < Infinity;
  return make(nearest, isOutside ? 0 : side);
}

const isBelowZero = (x: Decimal): boolean => x.nearest < 0 || (x.nearest === 0 && x.side < 0);
const isWhole = (x: Decimal): boolean => x.side === 0 && Number.isSafeInteger(x.nearest);
const isUpTo = (limit: number, x: number): boolean => x >= -limit && x <= limit;

/**
 * The result of arithmetic on `a` and `b`, for which doubles give `estimate`. Below 1e9, doubles err by under 1e-6 if
 * no digits cancel, and the default precision of 20 digits by far less.
 */
function near(estimate: number, a: Decimal, b: Decimal, isReliable: boolean, keepsSign: boolean): Decimal {
  if (!Number.isFinite(a.nearest) || !Number.isFinite(b.nearest)) return anyDecimal();
  const least = keepsSign && !isBelowZero(a) && !isBelowZero(b) ? 0 : -Infinity;
  if (hasOtherPrecision || !isReliable || !isUpTo(1e9, estimate)) return within(least, Infinity);
  return within(Math.max(estimate - 1e-6, least), estimate + 1e-6);
}

const isExact = (result: number, a: Decimal, b: Decimal): boolean =>
  !hasOtherPrecision && isWhole(a) && isWhole(b) && Number.isSafeInteger(result);

function sumOf(a: Decimal, b: Decimal): Decimal {
  const sum = a.nearest + b.nearest;
  return isExact(sum, a, b) ? make(sum, 0) : near(sum, a, b, isUpTo(1e9, a.nearest) && isUpTo(1e9, b.nearest), true);
}

function differenceOf(a: Decimal, b: Decimal): Decimal {
  const result = sumOf(a, b.neg());
  return a.gte(b) && isBelowZero(result) ? make(0, 0) : result;
}

function productOf(a: Decimal, b: Decimal): Decimal {
  const product = a.nearest * b.nearest;
  if (isExact(product, a, b)) return make(product, 0);
  return near(product, a, b, isUpTo(1e15, a.nearest) && isUpTo(1e15, b.nearest), true);
}

function quotientOf(a: Decimal, b: Decimal): Decimal {
  return b.nearest === 0 ? anyDecimal() : near(a.nearest / b.nearest, a, b, !isUpTo(1e-9, b.nearest), true);
}

/** To a whole number, or to `places` after the point. A `direction` is down (-1), up (1) or not known (0). */
function rounded(x: Decimal, places: number, direction = 0): Decimal {
  const { nearest, side } = new Decimal(x);
  if (Number.isNaN(nearest)) return make(NaN, 0);
  if (!isUpTo(1e15, nearest)) return nearest > 0 ? within(1e15, Infinity) : within(-Infinity, -1e15);
  const isOff = side !== 0 && Number.isInteger(nearest);
  const below = Math.floor(nearest) - (isOff && side < 0 ? 1 : 0);
  const above = Math.ceil(nearest) + (isOff && side > 0 ? 1 : 0);
  if (places === 0) return make(direction < 0 || (direction === 0 && anyBoolean()) ? below : above, 0);
  const step = places >= 2 && isUpTo(1e9, nearest) ? 0.011 : 2;
  return within(Math.max(below, nearest - step), Math.min(above, nearest + step));
}

function extreme(values: Value[], sign: number): Decimal {
  let best = new Decimal(values[0]!);
  for (const value of values.slice(1)) {
    const next = new Decimal(value);
    if (next.isNaN() || next.cmp(best) === sign) best = next;
  }
  return make(best.nearest, best.side);
}

// prettier-ignore
export class Decimal {
  static readonly ROUND_UP = 0;
  static readonly ROUND_DOWN = 1;
  static readonly ROUND_CEIL = 2;
  static readonly ROUND_FLOOR = 3;
  static readonly ROUND_HALF_UP = 4;
  static readonly ROUND_HALF_DOWN = 5;
  static readonly ROUND_HALF_EVEN = 6;
  static readonly ROUND_HALF_CEIL = 7;
  static readonly ROUND_HALF_FLOOR = 8;

  declare nearest: number;
  /** -1 if it is less than `nearest` as JavaScript prints it, 1 if it is more, and 0 if it is the same. */
  declare side: number;

  constructor(value: Value) {
    if (hasExponentLimits) unmodelled("decimal.js, since the program may set its `minE` or `maxE`", value);
    // Up to 15 digits survive a double.
    const isShort = typeof value === "string" && (/^-?\d{1,9}(?:\.\d{1,6})?$/.test(value) || value === "NaN");
    if (typeof value === "number" || isShort) {
      this.nearest = value === "NaN" ? NaN : Number(value);
      this.side = 0;
    } else if (value instanceof Decimal) {
      this.nearest = Number(value.nearest);
      this.side = Number(value.side);
    } else {
      pure(value);
      this.nearest = anyNumber();
      this.side = anySide();
    }
  }

  static set(settings: Settings): typeof Decimal {
    mayThrow();
    ifGiven(settings.precision, notePrecision);
    ifGiven(settings.minE, noteLimits);
    ifGiven(settings.maxE, noteLimits);
    return Decimal;
  }
  static config(settings: Settings): typeof Decimal { return Decimal.set(settings); }
  static isDecimal(value: unknown): boolean { return value instanceof Decimal || (typeof value === "object" && anyBoolean()); }
  static max(...values: Value[]): Decimal { return extreme(values, 1); }
  static min(...values: Value[]): Decimal { return extreme(values, -1); }
  static add(a: Value, b: Value): Decimal { return new Decimal(a).plus(b); }
  static sub(a: Value, b: Value): Decimal { return new Decimal(a).minus(b); }
  static mul(a: Value, b: Value): Decimal { return new Decimal(a).times(b); }
  static div(a: Value, b: Value): Decimal { return new Decimal(a).div(b); }
  static abs(x: Value): Decimal { return new Decimal(x).abs(); }
  static floor(x: Value): Decimal { return new Decimal(x).floor(); }
  static ceil(x: Value): Decimal { return new Decimal(x).ceil(); }
  static round(x: Value): Decimal { return new Decimal(x).round(); }
  static clamp(x: Value, least: Value, most: Value): Decimal { return new Decimal(x).clamp(least, most); }
  static pow(a: Value, b: Value): Decimal { return anyDecimal(a, b); }
  static sum(...values: Value[]): Decimal { return anyDecimal(...values); }

  /** NaN if either is. Two that lie on the same side of one double may be in any order. */
  cmp(other: Value): number {
    const { nearest, side } = new Decimal(other);
    if (this.nearest !== nearest) return this.nearest < nearest ? -1 : this.nearest > nearest ? 1 : NaN;
    return this.side < side ? -1 : this.side > side ? 1 : side === 0 ? 0 : anySide();
  }
  clamp(least: Value, most: Value): Decimal {
    const [low, high] = [new Decimal(least), new Decimal(most)];
    if (low.isNaN() || high.isNaN()) return make(NaN, 0);
    if (low.gt(high)) throw new Error("[DecimalError] Invalid argument");
    const { nearest, side } = this.lt(low) ? low : this.gt(high) ? high : this;
    return make(nearest, side);
  }
  toDecimalPlaces(places?: number, mode?: number): Decimal {
    if (places === undefined) return new Decimal(this);
    if (!(Number.isInteger(places) && places >= 0 && places <= 1e9)) throw new Error("[DecimalError] Invalid argument");
    if (mode !== undefined && !(Number.isInteger(mode) && mode >= 0 && mode <= 8)) mayThrow();
    return rounded(this, places);
  }

  eq(other: Value): boolean { return this.cmp(other) === 0; }
  gt(other: Value): boolean { return this.cmp(other) > 0; }
  gte(other: Value): boolean { return this.cmp(other) >= 0; }
  lt(other: Value): boolean { return this.cmp(other) < 0; }
  lte(other: Value): boolean { return this.cmp(other) <= 0; }
  isNaN(): boolean { return Number.isNaN(this.nearest); }
  isFinite(): boolean { return Number.isFinite(this.nearest) || (!this.isNaN() && this.side !== 0); }
  isZero(): boolean { return this.eq(0); }
  /** A zero has a sign too. */
  isPositive(): boolean { return this.gt(0) || (this.isZero() && anyBoolean()); }
  isNegative(): boolean { return this.lt(0) || (this.isZero() && anyBoolean()); }
  isInteger(): boolean {
    if (this.side === 0) return Number.isInteger(this.nearest);
    return Math.abs(this.nearest) > Number.MAX_SAFE_INTEGER && anyBoolean();
  }

  neg(): Decimal { return make(-this.nearest, 0 - this.side); }
  abs(): Decimal { return make(Math.abs(this.nearest), isBelowZero(this) ? 0 - this.side : this.side); }
  plus(other: Value): Decimal { return sumOf(this, new Decimal(other)); }
  minus(other: Value): Decimal { return differenceOf(this, new Decimal(other)); }
  times(other: Value): Decimal { return productOf(this, new Decimal(other)); }
  div(other: Value): Decimal { return quotientOf(this, new Decimal(other)); }
  floor(): Decimal { return rounded(this, 0, -1); }
  ceil(): Decimal { return rounded(this, 0, 1); }
  trunc(): Decimal { return rounded(this, 0, isBelowZero(this) ? 1 : -1); }
  round(): Decimal { return rounded(this, 0); }
  mod(other: Value): Decimal { return anyDecimal(other); }
  pow(other: Value): Decimal { return anyDecimal(other); }
  divToInt(other: Value): Decimal { return anyDecimal(other); }
  sqrt(): Decimal { return anyDecimal(); }
  exp(): Decimal { return anyDecimal(); }
  ln(): Decimal { return anyDecimal(); }
  log(base?: Value): Decimal { return anyDecimal(base); }
  toNearest(step: Value, mode?: number): Decimal { return anyDecimal(step, mode); }
  toSD(digits?: number, mode?: number): Decimal { return anyDecimal(digits, mode); }

  toNumber(): number { return this.nearest; }
  dp(): number { return anyNumber(); }
  sd(): number { return someNumber(); }
  toString(): string { return someText(); }
  valueOf(): string { return someText(); }
  toJSON(): string { return someText(); }
  toFixed(places?: number, mode?: number): string { return someText(places, mode); }
  toPrecision(digits?: number, mode?: number): string { return someText(digits, mode); }
  toExponential(places?: number, mode?: number): string { return someText(places, mode); }

  // ---- Other names for the same

  comparedTo(other: Value): number { return this.cmp(other); }
  equals(other: Value): boolean { return this.eq(other); }
  greaterThan(other: Value): boolean { return this.gt(other); }
  greaterThanOrEqualTo(other: Value): boolean { return this.gte(other); }
  lessThan(other: Value): boolean { return this.lt(other); }
  lessThanOrEqualTo(other: Value): boolean { return this.lte(other); }
  isPos(): boolean { return this.isPositive(); }
  isNeg(): boolean { return this.isNegative(); }
  isInt(): boolean { return this.isInteger(); }
  clampedTo(least: Value, most: Value): Decimal { return this.clamp(least, most); }
  negated(): Decimal { return this.neg(); }
  absoluteValue(): Decimal { return this.abs(); }
  add(other: Value): Decimal { return this.plus(other); }
  sub(other: Value): Decimal { return this.minus(other); }
  mul(other: Value): Decimal { return this.times(other); }
  dividedBy(other: Value): Decimal { return this.div(other); }
  dividedToIntegerBy(other: Value): Decimal { return this.divToInt(other); }
  modulo(other: Value): Decimal { return this.mod(other); }
  toPower(other: Value): Decimal { return this.pow(other); }
  squareRoot(): Decimal { return this.sqrt(); }
  truncated(): Decimal { return this.trunc(); }
  toDP(places?: number, mode?: number): Decimal { return this.toDecimalPlaces(places, mode); }
  toSignificantDigits(digits?: number, mode?: number): Decimal { return this.toSD(digits, mode); }
  decimalPlaces(): number { return this.dp(); }
}

export { Decimal as default };
