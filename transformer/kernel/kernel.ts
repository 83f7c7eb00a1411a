// Checks what search proposes about one entry, and alone says that it is proved.
//
// Sound because a formula counts as impossible only if the solver finds it unsatisfiable together with premises
// (premises.ts), a lemma is accepted only if what would break it is impossible (rules.ts), and `proved` needs every
// demand to be met. Search chooses what is tried, and can change none of that.
import type { Answer, Guide, Question } from "../smt/check.js";
import { any } from "../smt/logic.js";
import type { Session } from "../smt/session.js";
import { FALSE, type Term, TRUE } from "../smt/term.js";
import type { Certificate, Lemma, Step } from "./certificate.js";
import type { Demand, Demands } from "./demands.js";
import { Conclusions, Premises } from "./premises.js";
import { type Findings, type Problem, type Proof, type Proved, VERDICTS } from "./proof.js";
import { Rules } from "./rules.js";

/** Search's part in a query: the premises to start with, and a guide that may add more. */
export type Chooser = (premises: Premises) => Question & { facts: readonly Term[] };

/** The group that was not shown. A model says which of its lemmas can break. */
export interface Rejection {
  readonly group: number;
  readonly answer: Answer;
}

/** For questions about no entry in particular. It can prove none. */
const NO_ENTRY: Demands = {
  completeness: TRUE,
  obligations: new Map(),
  loops: new Map(),
  amounts: new Set(),
  sharedTotals: [],
  limits: new Set(),
};

const NOT_SHOWN = "The search for a proof stopped short of one. Please report this.";

export class Kernel {
  readonly rules: Rules;
  private readonly steps: Step[] = [];
  private readonly accepted = new Conclusions();
  private readonly impossible = new Set([FALSE]);
  /** What a guide led to rests on the premises, so it is kept apart, and only until they change. */
  private guided = new Map<string, Answer>();

  constructor(
    readonly session: Session,
    private readonly demands = NO_ENTRY,
  ) {
    this.rules = new Rules(demands);
  }

  get certificate(): Certificate {
    return this.steps;
  }

  premises(): Premises {
    return new Premises(this.accepted);
  }

  isImpossible(formula: Term): boolean {
    return this.impossible.has(formula);
  }

  /** Whether one of `formulas` can hold. If none can, the kernel remembers that. */
  refute([...formulas]: readonly Term[], choose: Chooser): Answer {
    const answer = this.ask([any(formulas)], this.premises(), choose);
    const impossible = answer.is === "unsat" ? formulas.filter((formula) => !this.impossible.has(formula)) : [];
    for (const formula of impossible) this.impossible.add(formula);
    if (answer.is === "unsat" && impossible.length > 0) this.steps.push({ impossible, queries: [answer.script] });
    return answer;
  }

  /**
   * Accepts all the lemmas, or none. They are shown together, by induction: the first to fail in a run would fail with
   * all the hypotheses true so far. Each group is one query, and its invariants must be of one loop.
   */
  admit(groups: readonly (readonly Lemma[])[], chooser: (group: number) => Chooser): Rejection | undefined {
    const lemmas = groups.flat();
    const inferences = lemmas.map(this.rules.inference);
    const hypotheses = new Conclusions().add(inferences.flatMap((each) => (each.isInductive ? each.conclusions : [])));
    const queries: (() => string)[] = [];
    for (const [group, own] of groups.map((each) => each.map(this.rules.inference)).entries()) {
      const loop = own[0]?.step?.loop;
      if (own.some(({ step }) => step?.loop !== loop)) return { group, answer: { is: "unknown", why: "mixed loops" } };
      const atStart = inferences.flatMap(({ step }) => (step && step.loop === loop ? [step.hypothesis] : []));
      const goals = [any(own.map(({ breaks }) => breaks)), ...atStart];
      this.guided = new Map();
      const answer = this.ask(goals, new Premises(this.accepted, hypotheses, loop), chooser(group));
      this.guided = new Map();
      if (answer.is !== "unsat") return { group, answer };
      queries.push(answer.script);
    }
    this.accepted.add(inferences.flatMap(({ conclusions }) => conclusions));
    this.steps.push({ lemmas, queries });
    return undefined;
  }

  private ask(goals: readonly Term[], premises: Premises, choose: Chooser): Answer {
    const { facts, guide, ...question } = choose(premises);
    const checked: Guide | undefined = guide && {
      ...guide,
      lacking: (model, asserted) => premises.among(guide.lacking(model, asserted)),
    };
    const formulas = [...goals, ...premises.among(facts)];
    return this.session.check(formulas, { ...question, guide: checked }, guide && this.guided);
  }

  private meets(demand: Demand): boolean {
    if ("all" in demand) return demand.all.every((each) => this.meets(each));
    return "any" in demand ? demand.any.some((each) => this.meets(each)) : this.impossible.has(demand);
  }

  /** Gives the verdicts. The findings can withhold a proof, and say why, but cannot supply one. */
  conclude({ entry, ...findings }: Findings): Proof {
    const isComplete = this.meets(this.demands.completeness);
    const isMet = (id: string): boolean => isComplete && this.meets(this.demands.obligations.get(id) ?? TRUE);
    const obligations = findings.obligations.map(({ id, failure, ...described }) => ({
      ...described,
      verdict: failure ?? (isMet(id) ? ("proved" as const) : ("unknown" as const)),
    }));
    const verdicts = [...findings.problems, ...obligations].map(({ verdict }) => verdict);
    const worst = VERDICTS.find((verdict) => verdicts.includes(verdict)) ?? "proved";
    if (worst !== "proved") return { verdict: worst, ...findings, obligations };
    if (isComplete && [...this.demands.obligations.keys()].every(isMet))
      return { verdict: "proved", ...findings, obligations } as Proved;
    const problem: Problem = { verdict: "unknown", message: NOT_SHOWN, span: entry };
    return { verdict: "unknown", ...findings, obligations, problems: [problem] };
  }
}
