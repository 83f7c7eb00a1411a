// Reads a claim against one arbitrary call of each effect that it mentions. That shows what the claim is about,
// whatever the program does: which identifiers it compares, and whether anything at all could break it.
import { Path } from "../evaluate/control/path.js";
import { shapeOfType } from "../evaluate/data/declared.js";
import { unknown } from "../evaluate/data/unknown.js";
import type { Claim } from "../evaluate/effects/claims.js";
import { type Machine, REGIONS } from "../evaluate/machine.js";
import type { Call, Effect } from "../evaluate/trace.js";
import { exactly, join } from "../evaluate/values/shapes.js";
import type { Shape, Value } from "../evaluate/values/types.js";
import { NOTHING } from "../evaluate/values/value.js";
import { any, not } from "../smt/logic.js";
import { textOf } from "../smt/strings.js";
import { fresh, subterms, type Term, TRUE, ZERO } from "../smt/term.js";
import type { Asker } from "./ask.js";
import { Reader } from "./occurrences.js";
import { violationsOf } from "./violations.js";

const anything = (shape: Shape): Value => unknown(shape, fresh("value", "Int", [], { role: "handle" }), REGIONS.frozen);

export function arbitraryCall(m: Machine, effect: Effect): Call {
  const { elements, required } = effect.params;
  const args = elements.map((type, i) =>
    anything(join(shapeOfType(type), i < required ? [] : [exactly({ kind: "undefined" })])),
  );
  const point = { path: new Path(), scope: [], heap: m.initialHeap, span: effect.span };
  const outcome = { started: TRUE, succeeds: TRUE, ensured: TRUE, result: anything(shapeOfType(effect.result)) };
  return { kind: "call", ...point, ...outcome, effect, site: "", args, time: ZERO, settled: ZERO, blocks: true };
}

/** A reader of the run that makes just these calls and returns. */
export function readerOf(m: Machine, effects: readonly Effect[]): Reader {
  const steps = effects.map((effect, order) => ({ step: arbitraryCall(m, effect), loops: [], order }));
  const returns = { reached: TRUE, time: ZERO };
  return new Reader({ m, inputs: NOTHING, steps, returns, throws: returns });
}

/** The effects whose calls a claim selects. */
export function selectedBy(claim: Claim): Effect[] {
  if ("effects" in claim) return [...claim.effects];
  return "of" in claim ? [...claim.of, ...("other" in claim ? claim.other : [])].map(({ effect }) => effect) : [];
}

export interface Comparison {
  readonly effect: Effect;
  readonly identifier: Effect["identifiers"][number];
  /** The constants that the identifier is compared with. */
  readonly constants: readonly string[];
}

export class Probe {
  readonly reader: Reader;
  private readonly breaks: Term;

  /** `writers` are the effects that write the state, for a claim about one. */
  constructor(
    m: Machine,
    private readonly claim: Claim,
    writers: readonly Effect[],
  ) {
    const own = "state" in claim ? writers : selectedBy(claim);
    // Two calls, for the claims that it takes two to break.
    const effects = [...("earlier" in claim ? [claim.earlier] : []), ...own, ...(claim.kind === "distinct" ? own : [])];
    this.reader = readerOf(m, "effects" in claim ? [] : effects);
    const selected = "of" in claim ? this.reader.select(claim.of).occurrences.map(({ point }) => point.path.term) : [];
    this.breaks = any(violationsOf(this.reader, claim).map(({ formula }) => formula));
    this.mentioned = [this.breaks, ...selected];
    this.selects = any(selected);
  }

  private readonly mentioned: readonly Term[];
  private readonly selects: Term;

  /** Whether the claim would hold of any program. */
  isTrivial(asker: Asker): boolean {
    const { claim } = this;
    const never = (formula: Term): boolean => asker.quickly(formula, 1).is === "unsat";
    if (claim.kind === "atMost") return claim.limit === Infinity || never(this.selects);
    if (claim.kind === "atLeast") return claim.limit === -Infinity || (!claim.select && claim.limit <= 0);
    if (claim.kind === "after") return never(this.selects);
    if (claim.kind === "onReturn" || claim.kind === "onExit") return this.acceptsEveryValue(claim, never);
    return ["every", "none", "distinct", "notAfter"].includes(claim.kind) && never(this.breaks);
  }

  private acceptsEveryValue(
    claim: Claim & { kind: "onReturn" | "onExit" },
    never: (formula: Term) => boolean,
  ): boolean {
    const { m } = this.reader.run;
    const kind = claim.state.initial[0]!.alt.kind as "boolean" | "string" | "number";
    const values = [anything(shapeOfType({ kind })), anything(shapeOfType({ kind: "string" }))];
    const point = { path: new Path(), scope: [], heap: m.initialHeap, span: m.span };
    return never(not(this.reader.apply(claim.test, { point, values }).holds));
  }

  /** The string that `term` names, if the claim depends on it; and the constants that it is compared with. */
  constantsFor(term: Term, asker: Asker): string[] | undefined {
    const terms = [...subterms([...this.mentioned, ...asker.known(this.mentioned, 1)])];
    const leaves = [...subterms([term])].filter(({ op, sort }) => op === "apply" && sort === "String");
    if (!leaves.some((leaf) => terms.includes(leaf))) return undefined;
    const equalities = terms.filter(({ op, args }) => op === "eq" && args.includes(term));
    return [...new Set(equalities.flatMap(({ args }) => args.flatMap((arg) => textOf(arg) ?? [])))];
  }

  comparisons(asker: Asker): Comparison[] {
    return this.reader.calls.flatMap(({ step }) =>
      step.effect.identifiers.flatMap((identifier) => {
        const id = this.reader
          .apply(identifier.of, { point: step, values: step.args })
          .value.find(({ alt }) => alt.kind === "string")?.alt;
        const constants = id && "term" in id ? this.constantsFor(id.term, asker) : undefined;
        return constants ? [{ effect: step.effect, identifier, constants }] : [];
      }),
    );
  }
}
