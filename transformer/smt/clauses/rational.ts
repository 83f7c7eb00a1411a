// Exact fractions, always in lowest terms and with a positive denominator.

export interface Rational {
  readonly top: bigint;
  readonly bottom: bigint;
}

export const whole = (top: bigint): Rational => ({ top, bottom: 1n });

export const [NOUGHT, UNIT] = [whole(0n), whole(1n)];

function fraction(top: bigint, bottom: bigint): Rational {
  if (bottom === 1n) return { top, bottom };
  let [common, rest] = [top, bottom];
  while (rest !== 0n) [common, rest] = [rest, common % rest];
  if (common < 0n !== bottom < 0n) common = -common;
  return { top: top / common, bottom: bottom / common };
}

/** `Infinity` stands for 2^1024, as it does in terms. */
export function exactly(double: number): Rational {
  if (Math.abs(double) === Infinity) return whole(BigInt(Math.sign(double)) << 1024n);
  let bottom = 1n;
  for (; !Number.isInteger(double); bottom *= 2n) double *= 2;
  return { top: BigInt(double), bottom };
}

export function nearestDouble({ top, bottom }: Rational): number {
  if (bottom === 1n) return Number(top);
  const digits = 40 + String(bottom).length;
  return Number(`${(top * 10n ** BigInt(digits)) / bottom}e-${digits}`);
}

export const plus = (a: Rational, b: Rational): Rational =>
  a.bottom === b.bottom
    ? fraction(a.top + b.top, a.bottom)
    : fraction(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom);

export const negative = ({ top, bottom }: Rational): Rational => ({ top: -top, bottom });
export const minus = (a: Rational, b: Rational): Rational => plus(a, negative(b));
export const times = (a: Rational, b: Rational): Rational => fraction(a.top * b.top, a.bottom * b.bottom);
/** `b` is not 0. */
export const over = (a: Rational, b: Rational): Rational => fraction(a.top * b.bottom, a.bottom * b.top);

export const isLess = (a: Rational, b: Rational): boolean =>
  a.bottom === b.bottom ? a.top < b.top : a.top * b.bottom < b.top * a.bottom;

export const floorOf = ({ top, bottom }: Rational): bigint => top / bottom - (top % bottom < 0n ? 1n : 0n);

/** Equal for equal fractions. */
export const keyOf = ({ top, bottom }: Rational): string =>
  bottom === 1n ? top.toString(16) : `${top.toString(16)}/${bottom.toString(16)}`;

/** Adds `amount` to one coefficient of a linear combination, which never holds a 0. Says whether it is still there. */
export function addTo<K>(combination: Map<K, Rational>, key: K, amount: Rational): boolean {
  const known = combination.get(key);
  const total = known ? plus(known, amount) : amount;
  if (total.top === 0n) combination.delete(key);
  else combination.set(key, total);
  return total.top !== 0n;
}
