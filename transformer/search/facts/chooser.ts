// Which facts a query gets. At depth 0, all that are near. Deeper, it starts small and a guide adds what its models lack.
import type { Chooser } from "../../kernel/kernel.js";
import type { Question } from "../../smt/check.js";
import { type Depth, type Fact, FALSE, subterms, type Term } from "../../smt/term.js";
import { factsFor } from "./closure.js";
import { guideFor } from "./guide.js";

/** By depth: how far a guide follows facts. */
const REACH: Record<Depth, number> = [0, 6, 24];
/** A query starts with all the facts of depth 1 if they come to no more terms than this. */
const FEW_TERMS = 600;

interface Focus {
  readonly goal: Term;
  /** The facts are about these, of which the goal implies one. */
  readonly roots: readonly Term[];
  readonly depth: Depth;
  readonly reach?: number;
  readonly followsItem?: boolean;
  admits?(fact: Fact): boolean;
}

export function chooser(
  { goal, roots, depth, reach = REACH[depth], followsItem, admits = () => true }: Focus,
  question: Question,
): Chooser {
  return (premises) => {
    if (goal === FALSE) return { facts: [] };
    const near = (depth: 0 | 1): Term[] => factsFor([goal, ...roots], { depth, premises, admits });
    if (depth === 0) return { ...question, facts: near(0) };
    const deeper = near(1);
    const isWanted = (fact: Fact): boolean => (fact.depth ?? 0) <= depth && admits(fact);
    const guide = guideFor({ roots, reach, followsItem, interprets: depth === 2, premises, admits: isWanted });
    return { ...question, guide, facts: subterms(deeper).size <= FEW_TERMS ? deeper : near(0) };
  };
}
