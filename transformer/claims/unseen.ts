// Holds an entry whose evaluation met no obstacle to the authority pass, which does not believe in dead code.
import { Authority } from "../authority/index.js";
import { coverAlso } from "../evaluate/injection/door.js";
import type { Run } from "../evaluate/run.js";
import { stepsOfKind } from "../evaluate/trace.js";
import type { Entry, Program } from "../ir/program.js";
import type { Problem } from "../kernel/proof.js";

const EVEN_IF_DEAD = "That holds even where the code never runs.";

export function unseenActs(entry: Entry, program: Program, { m, trace }: Run): Problem[] {
  const { obstacles, environment, globals, names } = new Authority(program, entry);
  const reads = stepsOfKind(trace.steps, "call").filter(({ step }) => step.effect.unmonitored);
  const lines = new Set(reads.map(({ step: { span } }) => `${span.file}:${span.line}`));
  const unproved = environment
    .filter(({ inRun, span }) => inRun && !lines.has(`${span.file}:${span.line}`))
    .map(({ span }) => ({
      construct: "a read of `process.env` that it never comes to",
      instead: "Remove it, or call the env layer.",
      span,
    }));
  coverAlso(m, new Set(globals.keys()), names);
  return [...obstacles.values(), ...unproved]
    .toSorted((a, b) => a.span.line - b.span.line)
    .map(({ construct, instead, span }) => ({
      verdict: "unsupported",
      message: `The prover cannot follow ${construct}. ${instead} ${EVEN_IF_DEAD}`,
      span,
    }));
}
