// An entry that uses shared state is read with all the others. So that this is not done anew for each, all are judged at once.
//
// Sound because more runs only add to what the cells hold: a sink that has no mark then has none with fewer.
import { ENTRIES } from "../ir/ids.js";
import type { GlobalId } from "../ir/nodes.js";
import type { Global, Program } from "../ir/program.js";
import { LimitExceeded } from "../limit.js";
import type { Runner } from "./question.js";

interface Answer {
  readonly cleared: ReadonlySet<string>;
  readonly read: ReadonlyMap<GlobalId, Global>;
}

/** Gives those of the entries in which the source cannot reach the sink. */
type Judge = (program: Program, entries: readonly Runner[]) => Runner[];

/** By the program's entries, and then by the question's key. */
const answers = new WeakMap<Global, Map<string, Answer>>();

const nameOf = ({ span }: Runner): string => `${span.file}:${span.start}`;

function answerOf(program: Program, judge: Judge): Answer {
  const read = new Map<GlobalId, Global>();
  const recording: Program = { global: (id) => read.set(id, program.global(id)).get(id)! };
  try {
    return { cleared: new Set(judge(recording, recording.global(ENTRIES).entries!).map(nameOf)), read };
  } catch (error) {
    if (error instanceof LimitExceeded) return { cleared: new Set(), read };
    throw error;
  }
}

export function isClearedWithAll(program: Program, entry: Runner, key: string, judge: Judge): boolean {
  const entries = program.global(ENTRIES);
  const known = answers.get(entries) ?? new Map<string, Answer>();
  answers.set(entries, known);
  // Reading them again also tells the proof cache what this proof rests on.
  const isCurrent = (answer?: Answer): boolean =>
    !!answer && [...answer.read].every(([id, global]) => program.global(id) === global);
  if (!isCurrent(known.get(key))) known.set(key, answerOf(program, judge));
  return known.get(key)!.cleared.has(nameOf(entry));
}
