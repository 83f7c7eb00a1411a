// Candidate lemmas, and Houdini: offer the kernel all that a goal depends on, and drop those that it rejects until it
// accepts the rest.
import type { Lemma } from "../../kernel/certificate.js";
import type { Chooser, Kernel } from "../../kernel/kernel.js";
import type { Inference } from "../../kernel/rules.js";
import { LIMITS } from "../../limit.js";
import { factAt, instanceAt } from "../../smt/instances.js";
import { any } from "../../smt/logic.js";
import type { Depth, Fact, Sym, Term } from "../../smt/term.js";
import { groundTerms } from "../../smt/valuation.js";
import { chooser } from "../facts/chooser.js";
import { factsFor } from "../facts/closure.js";

export interface Filing {
  /** Candidates of one group are tried in one query. */
  readonly group: object;
  /** The others that are tried with it are of no use without it. */
  readonly isVital?: boolean;
  /** It is about the program's own variables. Those stand alone, and the ones about a claim's total may rest on them. */
  readonly isOwn?: boolean;
}

export type Proposal = readonly [Lemma, Filing];

interface Candidate extends Filing, Inference {
  readonly lemma: Lemma;
  /** The greatest depth at which it could not be shown; or, once it is accepted, more than any. */
  triedAt: number;
}

/** Proposes lemmas about the unknowns that a query has come to depend on. Says whether it proposed any. */
export type Proposer = (symbols: ReadonlySet<Sym>, depth: Depth) => boolean;

/** A candidate is not worth the whole of the solver's effort, nor all of them more than a third of an entry's. */
const EFFORT = 0.15;
const BUDGET = LIMITS.solverWork / 3;

function grouped(candidates: readonly Candidate[]): Candidate[][] {
  const groups = new Map(candidates.map(({ group }): [object, Candidate[]] => [group, []]));
  for (const candidate of candidates) groups.get(candidate.group)!.push(candidate);
  return [...groups.values()];
}

export class Candidates {
  proposer: Proposer = () => false;
  private readonly facts = new Map<Sym, Fact[]>();
  private readonly sources = new Map<Fact, Candidate>();
  private readonly postponed: (() => Proposal[])[] = [];
  private work = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly effort = EFFORT,
  ) {}

  propose(lemma: Lemma, filing: Filing): void {
    const candidate = this.candidateOf(lemma, filing);
    for (const { symbol, fact } of candidate.conclusions) {
      const others = this.facts.get(symbol) ?? [];
      if (others.some(({ body }) => body === fact.body)) continue;
      this.facts.set(symbol, [...others, fact]);
      this.sources.set(fact, candidate);
    }
  }

  /** Decides these now, and apart from all others. Says whether any was accepted. */
  attempt(proposals: readonly Proposal[], depth: Depth): boolean {
    const candidates = proposals.map(([lemma, filing]) => this.candidateOf(lemma, filing));
    return this.keepInductive(candidates, depth).length > 0;
  }

  /** For candidates that are seldom needed, so that no proof which does without them pays for them. */
  postpone(proposals: () => Proposal[]): void {
    this.postponed.push(proposals);
  }

  /** Says whether any was accepted. */
  attemptPostponed(): boolean {
    const proposals = this.postponed.splice(0).flatMap((make) => make());
    return this.attempt(proposals, 2);
  }

  /** Decides every candidate that `goal` depends on. Says whether any was accepted. */
  settle(goal: Term, depth: Depth): boolean {
    const open = this.relevantTo(goal, depth);
    for (const candidate of open) candidate.triedAt = depth;
    const phases = [open.filter(({ isOwn }) => isOwn), open.filter(({ isOwn }) => !isOwn)];
    const accepted = phases.flatMap((candidates) => this.keepInductive(candidates, depth));
    for (const candidate of accepted) candidate.triedAt = Infinity;
    return accepted.length > 0;
  }

  /** A query that only serves to find a candidate. */
  seemsImpossible(goal: Term, depth: Depth): boolean {
    const choose = chooser({ goal, roots: [goal], depth }, { read: [goal], effort: this.effort });
    return this.work <= BUDGET && this.spending(() => this.kernel.refute([goal], choose)).is === "unsat";
  }

  private candidateOf(lemma: Lemma, filing: Filing): Candidate {
    return { ...filing, ...this.kernel.rules.inference(lemma), lemma, triedAt: -1 };
  }

  private spending<T>(ask: () => T): T {
    const { session } = this.kernel;
    const before = session.work;
    const result = ask();
    this.work += session.work - before;
    return result;
  }

  /** Follows facts from the goal as if every open candidate held, and then from what would break those. */
  private relevantTo(goal: Term, depth: Depth): Candidate[] {
    const found = new Set<Candidate>();
    const known = this.kernel.premises();
    const isOpen = (fact: Fact): boolean => this.sources.get(fact)!.triedAt < depth;
    const factsOf = (symbol: Sym): Fact[] => [
      ...known.factsOf(symbol),
      ...(this.facts.get(symbol)?.filter(isOpen) ?? []),
    ];
    const admits = (fact: Fact): boolean => {
      if (this.sources.has(fact) && isOpen(fact)) found.add(this.sources.get(fact)!);
      return true;
    };
    for (let size = -1; size !== found.size;) {
      size = found.size;
      const roots = [goal, ...[...found].flatMap((each) => [each.breaks, ...unattached(each)])];
      const facts = factsFor(roots, { depth: depth === 0 ? 0 : 1, premises: { factsOf, factAt, instanceAt }, admits });
      const symbols = new Set([...groundTerms([...roots, ...facts])].flatMap(({ symbol }) => symbol ?? []));
      if (this.proposer(symbols, depth)) size = -1;
    }
    return [...found];
  }

  private keepInductive(candidates: readonly Candidate[], depth: Depth): Candidate[] {
    let groups = grouped(candidates);
    const halved = new Set<Candidate>();
    while (groups.length > 0 && this.work <= BUDGET) {
      const lemmas = groups.map((group) => group.map(({ lemma }) => lemma));
      const rejection = this.spending(() =>
        this.kernel.admit(lemmas, (i) => chooserFor(groups[i]!, depth, this.effort)),
      );
      if (!rejection) return groups.flat();
      const { group: i, answer } = rejection;
      const group = groups[i]!;
      const model = "model" in answer ? answer.model : undefined;
      let rest = [group.filter(({ breaks }) => model?.get(breaks) !== true)];
      // Where the solver names none that breaks, each half gets one more try.
      if (rest[0]!.length === group.length) {
        const half = group.length >> 1;
        rest = half === 0 || halved.has(group[0]!) ? [] : [group.slice(0, half), group.slice(half)];
        for (const candidate of group) halved.add(candidate);
      }
      if (group.some((each) => each.isVital && !rest.flat().includes(each))) break;
      groups = [...rest, ...groups.slice(i + 1), ...groups.slice(0, i)].filter(({ length }) => length > 0);
    }
    return [];
  }
}

/** The hypothesis of an invariant that is only attached to the last round, so that no fact leads to its terms. */
const unattached = ({ step, conclusions }: Candidate): Term[] =>
  step && conclusions.every(({ fact }) => fact.closes) ? [step.hypothesis] : [];

function chooserFor(group: readonly Candidate[], depth: Depth, effort: number): Chooser {
  const read = group.map(({ breaks }) => breaks);
  const { lemma, isOwn } = group[0]!;
  const open = isOwn && "loop" in lemma ? [...lemma.loop.scope, lemma.loop.counter] : [];
  const admits = ({ closes }: Fact): boolean => !closes || !open.includes(closes);
  const roots = [...read, ...group.flatMap(unattached)];
  return chooser({ goal: any(read), roots, depth, admits }, { read, effort });
}
