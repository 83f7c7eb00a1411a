// `surety lint`: the ways in which a trusted layer makes proofs say less than they seem to.
import path from "node:path";
import type { Claim } from "../claims/claim.js";
import { Malformed, readGuarantee } from "../claims/contracts.js";
import { duplicateNames } from "../engine/duplicates.js";
import type { Analysis } from "../engine/index.js";
import { isOutOfReach, tolerantMachine } from "../engine/layers.js";
import type { Machine } from "../evaluate/machine.js";
import { relativePath } from "../files.js";
import type { Expr } from "../ir/nodes.js";
import { Kernel } from "../kernel/kernel.js";
import { showSpan } from "../report/diagnostics.js";
import { Search } from "../search/search.js";
import { Session } from "../smt/session.js";
import { z3 } from "../smt/z3.js";
import type { LintFinding } from "./finding.js";
import { type Declared, effectIn, factoryIn, inventoryOf, subjectsOf } from "./inventory.js";
import { type EffectCall, effectCalls, reachedPlaces } from "./outside-entry.js";
import { lintClaim, lintEffect, unreadable } from "./predicates.js";
import { claimsAt, parametersOfContract, sampleArguments } from "./samples.js";

export interface LintReport {
  version: 1;
  /** An adopted client counts as one. */
  effects: number;
  contracts: number;
  findings: LintFinding[];
}

/** What can be judged only once every project has been seen. */
interface Tally {
  effects: Map<string, Declared & { benign: boolean }>;
  contracts: Set<string>;
  clients: Set<string>;
  selected: Set<string>;
}

/** Paths in the report are relative to `base`. */
export function lint(projects: Iterable<Analysis>, base: string): LintReport {
  const tally: Tally = { effects: new Map(), contracts: new Set(), clients: new Set(), selected: new Set() };
  const findings: LintFinding[] = [];
  const calls: EffectCall[] = [];
  const reached = new Set<string>();
  let hasEntries = false;
  for (const analysis of projects) {
    const rebased = <T extends Pick<LintFinding, "span">>(item: T): T => {
      const file = relativePath(base, path.resolve(analysis.scope.root, item.span.file));
      return { ...item, span: { ...item.span, file } };
    };
    findings.push(...lintLayers(analysis, tally, rebased).map(rebased));
    calls.push(...effectCalls(analysis).map((call) => ({ ...call, finding: rebased(call.finding) })));
    for (const place of reachedPlaces(analysis)) reached.add(place);
    hasEntries ||= analysis.results.length > 0;
  }
  // With no entry in sight, this is a library, whose functions are for the entries of its users.
  for (const { finding, place, inFunction } of calls)
    if (!reached.has(place) && (hasEntries || !inFunction)) findings.push(finding);
  for (const { name, span, benign } of tally.effects.values()) {
    if (benign || tally.selected.has(name)) continue;
    const message = `No contract selects ${name}, so nothing is promised about it. Add one, state one of ts-surety/contracts over it, or mark the effect \`benign\`.`;
    findings.push({ rule: "unselected", span, message });
  }

  const distinct = [...new Map(findings.map((each) => [showSpan(each.span) + each.message, each])).values()];
  distinct.sort(({ span: a }, { span: b }) => (a.file === b.file ? a.start - b.start : a.file < b.file ? -1 : 1));
  return {
    version: 1,
    effects: tally.effects.size + tally.clients.size,
    contracts: tally.contracts.size,
    findings: distinct,
  };
}

function lintLayers(analysis: Analysis, tally: Tally, rebased: <T extends Declared>(item: T) => T): LintFinding[] {
  const inventory = inventoryOf(analysis);
  for (const name of inventory.clients) tally.clients.add(name);
  const solver = z3();
  /** Each declaration has a machine and limits of its own. */
  const examine = ({ name, span }: Declared, rules: (m: Machine, search: Search) => LintFinding[]): LintFinding[] => {
    solver.reset();
    try {
      return rules(tolerantMachine(analysis.lowered.program), new Search(new Kernel(new Session(solver))));
    } catch (error) {
      if (!isOutOfReach(error)) throw error;
      const why = error.message || "it changes what it is given";
      return [{ rule: "unreadable", span, message: `The prover cannot read ${name}: ${why}. Simplify it.` }];
    }
  };
  const anEffect = inventory.effects.find(({ isWhole }) => isWhole);
  const effect: Expr = anEffect ? { kind: "global", id: anEffect.global, span: anEffect.span } : { kind: "literal" };

  const ofEffects = inventory.effects.flatMap((declared) => {
    tally.effects.set(declared.name, rebased(declared));
    return examine(declared, (m, search) => lintEffect(m, effectIn(m, declared), search));
  });
  const ofContracts = inventory.contracts.flatMap((declared) =>
    examine(declared, (m, search) => {
      tally.contracts.add(declared.name);
      const factory = factoryIn(m, declared);
      const stated = statedClaims(m, analysis, declared.name);
      const params = stated.length > 0 ? undefined : parametersOfContract(analysis, factory, declared.global);
      const { claims = stated, gaps } = params
        ? claimsAt(m, factory, sampleArguments(params, effect, factory.span))
        : { gaps: [] };
      const faults = claims.flatMap((claim) => {
        const subjects = subjectsOf(m, claim, inventory);
        for (const { name } of subjects) tally.selected.add(name);
        return lintClaim(m, claim, subjects, declared, search);
      });
      return [...unreadable(declared.name, gaps, search), ...faults];
    }),
  );
  const duplicates = duplicateNames(analysis.lowered).map((each): LintFinding => ({ rule: "duplicate", ...each }));
  return [...duplicates, ...inventory.faults, ...ofEffects, ...ofContracts];
}

/** The claims of a contract at each distinct list of arguments that an entry gives it. */
function statedClaims(m: Machine, { results }: Analysis, name: string): readonly Claim[] {
  const users = results.filter(({ proof }) => proof.contracts.some((use) => use.name === name));
  const stated = users.flatMap(({ entry }) =>
    entry.guarantees.flatMap((guarantee) => {
      try {
        return readGuarantee(m, guarantee).filter(({ use }) => use.name === name);
      } catch (error) {
        if (error instanceof Malformed) return [];
        throw error;
      }
    }),
  );
  return [...new Map(stated.map(({ use, claims }) => [JSON.stringify(use.args), claims])).values()].flat();
}
