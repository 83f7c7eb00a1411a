// The constants that reach an entry's calls of effects, or guard them. They are only guesses: each is proved after.
import { Reader } from "../claims/reader.js";
import { Refinements } from "../evaluate/control/refinements.js";
import { toNative } from "../evaluate/data/native.js";
import { reach } from "../evaluate/data/reach.js";
import { runEntry } from "../evaluate/run.js";
import type { Entry, Program } from "../ir/program.js";
import { textOf } from "../smt/strings.js";
import { resetTerms, subterms } from "../smt/term.js";

export interface Seen {
  readonly effect: string;
  /** In the call's arguments, or in the tests around it. */
  readonly texts: string[];
  /** Those that are a whole argument, and those in a list. */
  readonly given: string[];
  readonly listed: string[];
}

const textsIn = (values: readonly unknown[]): string[] => values.filter((each) => typeof each === "string");

function listedIn(value: unknown): string[] {
  if (Array.isArray(value)) return textsIn(value);
  return value && typeof value === "object" ? Object.values(value).flatMap(listedIn) : [];
}

/** For each call. */
export function stringsSeen(entry: Entry, program: Program): Seen[] {
  resetTerms();
  const { m, trace } = runEntry(entry, program, new Refinements());
  const reader = new Reader(m, trace);
  return reader.calls.map(({ step }) => {
    const { alts } = reader.inspect(step, () => reach(m, step.args));
    const terms = [...alts].flatMap((alt) => (alt.kind === "string" ? [alt.term] : []));
    const texts = [...subterms([...terms, step.path.term])].flatMap((term) => textOf(term) || []);
    const args = reader.inspect(step, () => step.args.map((arg) => toNative(m, arg, () => ({ value: null }))!.value));
    return { effect: step.effect.name, texts, given: textsIn(args), listed: args.flatMap(listedIn) };
  });
}

/** Each name, and then the wider ones that hold it: what follows its `@`, and what precedes its last and first `/`. */
export function withWiderNames(names: string[]): string[] {
  const parts = [/@([^@\s]+)$/, /^(\S*[^/\s])\/[^/]*$/, /^(\S*?[^/\s])\/(?!\/)/].flatMap((pattern) =>
    names.flatMap((name) => pattern.exec(name)?.[1] ?? []),
  );
  return [...new Set([...names.toSorted(), ...parts])];
}
