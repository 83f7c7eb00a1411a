// The constants that reach an entry's calls of effects, or guard them. They are only guesses: each is proved after.
import { Reader } from "../claims/reader.js";
import { Refinements } from "../evaluate/control/refinements.js";
import { reach } from "../evaluate/data/reach.js";
import { runEntry } from "../evaluate/run.js";
import type { Entry, Program } from "../ir/program.js";
import { textOf } from "../smt/strings.js";
import { resetTerms, subterms } from "../smt/term.js";

/** By the name of the effect. */
export function stringsSeen(entry: Entry, program: Program): Map<string, string[]> {
  resetTerms();
  const { m, trace } = runEntry(entry, program, new Refinements());
  const reader = new Reader(m, trace);
  const seen = new Map<string, string[]>();
  for (const { step } of reader.calls) {
    const { alts } = reader.inspect(step, () => reach(m, step.args));
    const terms = [...alts].flatMap((alt) => (alt.kind === "string" ? [alt.term] : []));
    const texts = [...subterms([...terms, step.path.term])].flatMap((term) => textOf(term) || []);
    seen.set(step.effect.name, [...(seen.get(step.effect.name) ?? []), ...texts]);
  }
  return seen;
}

/** Each name, and then the wider ones that hold it: what follows its `@`, and what precedes its last and first `/`. */
export function withWiderNames(names: string[]): string[] {
  const parts = [/@([^@\s]+)$/, /^(\S*[^/\s])\/[^/]*$/, /^(\S*?[^/\s])\/(?!\/)/].flatMap((pattern) =>
    names.flatMap((name) => pattern.exec(name)?.[1] ?? []),
  );
  return [...new Set([...names.toSorted(), ...parts])];
}
