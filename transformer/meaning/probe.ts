// Reads a claim against one arbitrary call of each effect that it mentions. That shows what the claim is about,
// whatever the program does: which identifiers it compares, and whether anything at all could break it.
import { Path } from "../evaluate/control/path.js";
import { shapeOfType } from "../evaluate/data/declared.js";
import { unknown } from "../evaluate/data/unknown.js";
import type { Claim, State } from "../evaluate/effects/claims.js";
import { type Machine, REGIONS } from "../evaluate/machine.js";
import type { Call, Effect, Point } from "../evaluate/trace.js";
import { exactly, join } from "../evaluate/values/shapes.js";
import type { Shape, Value } from "../evaluate/values/types.js";
import { NOTHING } from "../evaluate/values/value.js";
import { any, not } from "../smt/logic.js";
import { textOf } from "../smt/strings.js";
import { fresh, subterms, type Term, TRUE, ZERO } from "../smt/term.js";
import type { Asker } from "../search/search.js";
import { Reader } from "../claims/occurrences.js";
import { violationsOf } from "../claims/kinds/order.js";

type StateClaim = Claim & { kind: "onReturn" | "onExit" };

const ARBITRARY = "arbitrary";

export const anything = (shape: Shape): Value =>
  unknown(shape, fresh(ARBITRARY, "Int", [], { role: "handle" }), REGIONS.frozen);

/** Whether the term is known to be worked out from the values of `anything`. */
const isTraceable = (term: Term): boolean => [...subterms([term])].some(({ symbol }) => symbol?.name === ARBITRARY);
const isUnknownString = ({ op, sort }: Term): boolean => op === "apply" && sort === "String";

export const beforeTheRun = (m: Machine, span = m.span): Point => ({
  path: new Path(),
  scope: [],
  heap: m.initialHeap,
  span,
});

/** Any value and any key, as a claim about the state is given them. */
export function arbitraryEntryOf({ initial }: State): Value[] {
  const kind = initial[0]!.alt.kind as "boolean" | "string" | "number";
  return [anything(shapeOfType({ kind })), anything(shapeOfType({ kind: "string" }))];
}

export function arbitraryCall(m: Machine, effect: Effect): Call {
  const { elements, required } = effect.params;
  const args = elements.map((type, i) =>
    anything(join(shapeOfType(type), i < required ? [] : [exactly({ kind: "undefined" })])),
  );
  const point = beforeTheRun(m, effect.span);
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
  /** That the claim ranges over one of the calls, and that they break it. */
  private readonly selects: Term;
  private readonly breaks: Term;
  private readonly mentioned: readonly Term[];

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

  /** Whether the claim would hold of any program. */
  isTrivial(asker: Asker): boolean {
    const { claim } = this;
    const never = (formula: Term): boolean => asker.quickly(formula, 1).is === "unsat";
    if (claim.kind === "atMost") return claim.limit === Infinity || never(this.selects);
    if (claim.kind === "atLeast") return claim.limit === -Infinity || (!claim.select && claim.limit <= 0);
    if (claim.kind === "after") return never(this.selects);
    if (claim.kind === "onReturn" || claim.kind === "onExit") return never(this.rejects(claim));
    return ["every", "none", "distinct", "notAfter"].includes(claim.kind) && never(this.breaks);
  }

  private rejects({ state, test }: StateClaim): Term {
    const point = beforeTheRun(this.reader.run.m);
    return not(this.reader.apply(test, { point, values: arbitraryEntryOf(state) }).holds);
  }

  private termsOfClaim(asker: Asker): Term[] {
    return [...subterms([...this.mentioned, ...asker.known(this.mentioned, 1)])];
  }

  /** The constants that the string `term` is compared with. Nothing if the claim does not depend on it. */
  constantsFor(term: Term, asker: Asker): string[] | undefined {
    const terms = this.termsOfClaim(asker);
    if (![...subterms([term])].some((leaf) => isUnknownString(leaf) && terms.includes(leaf))) return undefined;
    const equalities = terms.filter(({ op, args }) => op === "eq" && args.includes(term));
    return [...new Set(equalities.flatMap(({ args }) => args.flatMap((arg) => textOf(arg) ?? [])))];
  }

  /** The identifiers that the claim depends on. */
  comparisons(asker: Asker): Comparison[] {
    return this.reader.calls.flatMap(({ step: call }) =>
      call.effect.identifiers.flatMap((identifier) => {
        const { value } = this.reader.apply(identifier.of, { point: call, values: call.args });
        const id = value.find(({ alt }) => alt.kind === "string")?.alt;
        if (!id || !("term" in id) || id.term.op === "const") return [];
        // One that is not followed, such as a joined list, may be made of any string of the call.
        const mayDepend = !isTraceable(id.term) && this.termsOfClaim(asker).some(isUnknownString);
        const constants = mayDepend ? [] : this.constantsFor(id.term, asker);
        return constants ? [{ effect: call.effect, identifier, constants }] : [];
      }),
    );
  }
}
