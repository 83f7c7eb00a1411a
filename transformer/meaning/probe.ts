// Reads a claim against arbitrary calls: which identifiers it compares, and whether anything at all could break it.
import { ARBITRARY, readerOf } from "../claims/arbitrary.js";
import { type Claim, violationsIn } from "../claims/claim.js";
import { reached } from "../claims/occurrences.js";
import type { Reader } from "../claims/reader.js";
import type { Machine } from "../evaluate/machine.js";
import type { Effect } from "../evaluate/trace.js";
import type { Search } from "../search/search.js";
import { any } from "../smt/logic.js";
import { textOf } from "../smt/strings.js";
import { subterms, type Term } from "../smt/term.js";

/** Whether the term is known to be worked out from the values of `anything`. */
const isTraceable = (term: Term): boolean => [...subterms([term])].some(({ symbol }) => symbol?.name === ARBITRARY);
const isUnknownString = ({ op, sort }: Term): boolean => op === "apply" && sort === "String";

export interface Comparison {
  readonly effect: Effect;
  readonly identifier: Effect["identifiers"][number];
  /** The constants that the identifier is compared with. */
  readonly constants: readonly string[];
}

export class Probe {
  readonly reader: Reader;
  private readonly ranges: Term;
  private readonly breaks: Term;
  private readonly mentioned: readonly Term[];

  /** `effects` are those that the claim names, or those that write its state. */
  constructor(
    m: Machine,
    private readonly claim: Claim,
    effects: readonly Effect[],
  ) {
    this.reader = readerOf(m, claim.sample?.(effects) ?? effects);
    const selected = claim.range(this.reader).map(reached);
    this.breaks = any(violationsIn(claim.breaches(this.reader)).map(({ formula }) => formula));
    this.mentioned = [this.breaks, ...selected];
    this.ranges = any(selected);
  }

  /** Whether the claim would hold of any program. */
  isTrivial(search: Search): boolean {
    const { reader, ranges, breaks } = this;
    return search.quickly([this.claim.matters({ reader, ranges, breaks })], 1).is === "unsat";
  }

  private termsOfClaim(search: Search): Term[] {
    return [...subterms([...this.mentioned, ...search.known(this.mentioned, 1)])];
  }

  /** The constants that the string `term` is compared with. Nothing if the claim does not depend on it. */
  constantsFor(term: Term, search: Search): string[] | undefined {
    const terms = this.termsOfClaim(search);
    if (![...subterms([term])].some((leaf) => isUnknownString(leaf) && terms.includes(leaf))) return undefined;
    const equalities = terms.filter(({ op, args }) => op === "eq" && args.includes(term));
    return [...new Set(equalities.flatMap(({ args }) => args.flatMap((arg) => textOf(arg) ?? [])))];
  }

  /** The identifiers that the claim depends on. */
  comparisons(search: Search): Comparison[] {
    return this.reader.calls.flatMap(({ step: call }) =>
      call.effect.identifiers.flatMap((identifier) => {
        const { value } = this.reader.apply(identifier.of, { point: call, values: call.args });
        const id = value.find(({ alt }) => alt.kind === "string")?.alt;
        if (!id || !("term" in id) || id.term.op === "const") return [];
        // One that is not followed, such as a joined list, may be made of any string of the call.
        const mayDepend = !isTraceable(id.term) && this.termsOfClaim(search).some(isUnknownString);
        const constants = mayDepend ? [] : this.constantsFor(id.term, search);
        return constants ? [{ effect: call.effect, identifier, constants }] : [];
      }),
    );
  }
}
