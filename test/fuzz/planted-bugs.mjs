/**
 * Soundness bugs for mutants.mjs to plant: `{ name, file, search, replace }`.
 * `file` is relative to the project, and must hold the text `search` exactly once.
 */
export const PLANTED_BUGS = [];
