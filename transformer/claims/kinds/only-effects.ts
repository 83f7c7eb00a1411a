// `onlyEffects`, which any call of another effect breaks, and `unconstrained`, which promises nothing.
import { selects } from "../../../runtime/adopted/paths.js";
import type { Call, Effect } from "../../evaluate/trace.js";
import { TRUE } from "../../smt/term.js";
import type { Claim } from "../claim.js";
import { listed } from "../clauses.js";

const namesOf = (effects: readonly Effect[]): string =>
  listed(
    effects.map(({ name }) => name),
    "and",
  );

const listing = (effects: readonly Effect[]): Omit<Claim, "range" | "breaches" | "says"> => ({
  effects,
  predicates: [],
  isAbsence: true,
  sample: () => [],
  matters: () => TRUE,
});

function adviceAt({ effect: { name, unmonitored } }: Call): string {
  const what = unmonitored ? `This read of \`process.env\` counts as a call of ${name}, which` : name;
  return `${what} is not listed, and no run was found that gets here. If one can, add it to \`onlyEffects\`.`;
}

export const onlyEffects = (effects: readonly Effect[]): Claim => ({
  ...listing(effects),
  range: (reader) => reader.occurrences,
  breaches: (reader) => ({
    violations: reader.occurrences
      .filter(({ call }) => !effects.some((each) => selects(each, call.effect)))
      .map(({ call }) => ({ formula: call.path.term, call, advice: adviceAt(call) })),
  }),
  says: () => (effects.length > 0 ? `Calls no effect but ${namesOf(effects)}` : "Calls no effect"),
});

export const unconstrained = (effects: readonly Effect[]): Claim => ({
  ...listing(effects),
  waives: effects,
  range: (reader) => reader.callsOf(...effects),
  breaches: () => ({ violations: [] }),
  says: () => `Nothing is promised about ${namesOf(effects)}`,
});
