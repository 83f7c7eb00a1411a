/** A layer's words for a limit, which must not be read as a limit on all runs. */
export const perRun = (words: string): string =>
  /\b(?:per|each|every|one|a|this) run\b/i.test(words) ? words : words.replace(/\.?$/, " per run$&");
