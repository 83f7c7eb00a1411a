/** Every bound on the prover's work. Past one, the verdict is `unknown` and names it. */
export const LIMITS = {
  /** IR nodes evaluated in one pass over an entry. */
  steps: 1_500_000,
  /** Expressions and calls open at once. */
  nesting: 900,
  /** Steps of the authority pass over an entry. */
  authority: 10_000_000,
  /** Steps of the flow pass, for one claim. */
  flow: 3_000_000,
  /** Distinct terms made for one entry. */
  terms: 600_000,
  /** Times that a term is built or found already built, for each term allowed. */
  usesPerTerm: 50,
  /** Passes over an entry, or over a loop, before what it does must have settled. */
  passes: 24,
  /** Rounds of a loop that are followed one by one, and the smaller number for a loop that branches on unknown data. */
  unrolled: 1024,
  unrolledBranching: 32,
  /** Open calls of one function that are followed one by one. */
  recursion: 64,
  /** Z3's `rlimit` for one query, besides reading it: a count of work, so that no verdict depends on a clock. */
  solverEffort: 600_000,
  /** The same, for all the queries of one entry. */
  solverWork: 8_000_000,
} as const;

/** `message` completes the sentence "The prover stopped because ...". */
export class LimitExceeded extends Error {}

/** Words an error for the user, if it is a limit, and otherwise throws it on. */
export function limitReached(error: unknown): string {
  if (error instanceof LimitExceeded)
    return `The prover stopped because ${error.message}. Split the entry, or move code that makes no effects to an \`effectFree\` file.`;
  if (error instanceof RangeError && /call stack/.test(error.message))
    return limitReached(new LimitExceeded("expressions and calls nest deeper than its stack allows"));
  throw error;
}
