// Adds to a proof what it needs of the way that modules load. That rests on more of the program than the proof read,
// so it is worked out on every build, and never cached.
import type { Read } from "../ir/program.js";
import type { Problem, Proof } from "../kernel/proof.js";
import type { FoundEntry, Lowered } from "../lower/index.js";
import { marksOfExposed, marksOfFunctions } from "../lower/modules/exports.js";

export function withLoading(proof: Proof, { entry, calls }: FoundEntry, lowered: Lowered): Proof {
  if (proof.verdict !== "proved") return proof;
  const modules = lowered.modules();
  const injected = proof.marks ?? [];
  const places = injected.map(({ span }) => span);
  const { order, marks, early, imports } = modules.check(calls[0]!, entry.span, proof.reads ?? [], places);
  if (early.length > 0) {
    const obligations = proof.obligations.map((each) => ({ ...each, verdict: "unknown" as const }));
    return { ...proof, verdict: "unsupported", problems: early.map(tooEarly), obligations };
  }
  if (!modules.project.options.hasDoor) return proof;
  const globals = proof.globals.map((id) => lowered.program.global(id));
  // The door looks only at the members that are used of a class that is injected.
  const others = globals.filter(({ id }) => !injected.some((mark) => mark.kind === "class" && mark.id === id));
  const isIntoFunctions = proof.reads?.some((read) => read.isIntoFunctions);
  const exposed = [...marksOfExposed(modules, others), ...(isIntoFunctions ? marksOfFunctions(modules, globals) : [])];
  return {
    ...proof,
    imports,
    ...(order.length > 0 && { order }),
    ...(exposed.length > 0 && { unchanged: exposed.map(({ id }) => id) }),
    marks: [...injected, ...[...marks, ...exposed].map((mark) => ({ ...mark, readers: [] }))],
  };
}

function tooEarly({ name, at, during }: Read & { name: string }): Problem {
  return {
    verdict: "unsupported",
    message: `\`${name}\` may be read before it is set, while its module loads. Declare it before the code that reads it, in a module that does not import that code.`,
    span: at,
    ...(during && { related: { message: "It is read when this gets its value.", span: during } }),
  };
}
