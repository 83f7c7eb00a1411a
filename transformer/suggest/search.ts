// Finds the tightest argument at which a contract is proved. What is returned has always been tried.

const MOST = 1e9;

/** The least whole number that `holds` of, if it holds of all above that. */
export function leastNumber(holds: (limit: number) => boolean): number | undefined {
  if (!holds(MOST)) return undefined;
  let [low, high] = [-1, 1];
  while (high < MOST && !holds(high)) [low, high] = [high, high * 10];
  // Limits are mostly round, so settle one digit at a time, and stop as soon as one less fails.
  for (let unit = Math.max(1, high / 10); high - low > 1; unit = Math.max(1, unit / 10)) {
    while (high - low > unit) {
      const middle = high - Math.max(1, Math.floor((high - low) / unit / 2)) * unit;
      if (holds(middle)) high = middle;
      else low = middle;
    }
    if (high - low <= 1 || !holds(high - 1)) break;
  }
  return high;
}

/** A list from which nothing can be dropped. Later names are dropped first. A list of names to avoid gives none. */
export function leastList(names: string[], holds: (list: string[]) => boolean): string[] | undefined {
  if (names.length === 0 || !holds(names) || holds([])) return undefined;
  let kept = names;
  for (const name of names.toReversed()) {
    const fewer = kept.filter((each) => each !== name);
    if (fewer.length > 0 && holds(fewer)) kept = fewer;
  }
  return kept;
}
