const LONGEST_TIMER = 2 ** 31 - 1;

/** Refuses a limit that would limit nothing, such as the NaN that an unset variable becomes. */
export function demandLimits(limits: Record<string, number | undefined>): void {
  for (const [name, limit] of Object.entries(limits)) {
    if (limit === undefined || (Number.isInteger(limit) && limit > 0 && limit <= LONGEST_TIMER)) continue;
    throw new RangeError(`${name} must be a whole number from 1 to ${LONGEST_TIMER}, and is ${String(limit)}.`);
  }
}
