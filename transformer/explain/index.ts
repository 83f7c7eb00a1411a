// `surety explain`: each stage of one entry's proof, as text.
import { prove } from "../engine/prove.js";
import { printEntry, printGlobal } from "../ir/print.js";
import type { Entry, Program } from "../ir/program.js";
import { modelAt } from "../models/format.js";
import { z3 } from "../smt/z3.js";
import { explainCertificate, type Explained } from "./certificate.js";
import { traceLines } from "./trace.js";

export interface Explanation {
  readonly ir: readonly string[];
  /** Both are empty if the entry could not be evaluated. */
  readonly trace: readonly string[];
  readonly certificate: readonly Explained[];
}

/** Proves the entry afresh, since a cached proof holds only its conclusions. */
export function explain(entry: Entry, program: Program): Explanation {
  let stages: Omit<Explanation, "ir"> = { trace: [], certificate: [] };
  const { globals } = prove(entry, program, z3(), {
    inspect({ run, goals, task, kernel }) {
      stages = { trace: traceLines(run.trace), certificate: explainCertificate(kernel, goals, task) };
    },
  });
  const read = globals.map((id) => program.global(id)).filter(({ span }) => !modelAt(span));
  return { ir: [printEntry(entry), ...read.map(printGlobal)].flatMap((text) => text.split("\n")), ...stages };
}
