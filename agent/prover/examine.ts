// Proves an untrusted program: what loading it does, each of its entries, and then the rules of the policy.
import type * as TS from "typescript";
import { canonicalJson, isExpression } from "../../runtime/datum.js";
import type { Receipt } from "../../runtime/receipt.js";
import { issueReceipts } from "../../transformer/emit/receipts.js";
import { analyse, worstVerdict, type LoweredRequest, type Result } from "../../transformer/engine/index.js";
import { sha256 } from "../../transformer/files.js";
import type { Entry } from "../../transformer/ir/program.js";
import type { Proof } from "../../transformer/kernel/proof.js";
import type { FoundEntry } from "../../transformer/lower/index.js";
import { crashMessage } from "../../transformer/report/catalogue.js";
import { caveatOf } from "../../transformer/report/contracts.js";
import { ts } from "../../transformer/typescript.js";
import { beyond } from "../approval/policy.js";
import type { Examination, Executable } from "../protocol.js";
import type { Problem, Program, Review, Rule } from "../types.js";
import { amended, Compiled, type Demand } from "./compiled.js";
import { withFree } from "./free.js";
import { link } from "./link.js";
import { absentInEffects, reachOf, type Absent } from "./reach.js";
import { gatherSources, problemAt, Refusal } from "./sources.js";
import type { Workspace } from "./workspace.js";

/** A run is given none, so guarantees in terms of them are constants. */
const NO_ARGUMENTS: Pick<Entry, "params" | "paramNames"> = {
  params: { kind: "tuple", elements: [], required: 0 },
  paramNames: [],
};

export function examine(workspace: Workspace, program: Program, withRules: boolean): Examination {
  try {
    return examineOrRefuse(workspace, program, withRules ? workspace.settings.rules : []);
  } catch (error) {
    if (error instanceof Refusal) return { verdict: error.verdict, problems: error.problems };
    if (!(error instanceof RangeError)) throw error;
    const message = crashMessage("the program", error);
    return { verdict: "unknown", problems: [{ message, details: [], file: "program.ts", line: 1, column: 1 }] };
  }
}

function examineOrRefuse(workspace: Workspace, program: Program, rules: Rule[]): Examination {
  const hosts = { label: "The host's guarantees", contracts: workspace.settings.guarantees, isHosts: true };
  const callers = { label: "The guarantees", contracts: program.guarantees ?? [], isHosts: false };
  const ruleDemands = rules.map(({ name, guarantees = [] }) => ({
    label: `The rule ${JSON.stringify(name)}`,
    contracts: guarantees,
    isHosts: true,
  }));
  const compiled = new Compiled(workspace, gatherSources(workspace, program), [hosts, callers, ...ruleDemands]);
  for (const demand of ruleDemands) compiled.guaranteesOf(demand);
  const errors = compiled.compilerErrors("file" in program);
  if (errors.length > 0) throw new Refusal("malformed", errors);

  const exported = compiled.isBare ? "default" : (program.entry ?? "main");
  const found = exportedEntry(workspace, compiled, exported);
  const isComputed = found.entry.guarantees.some(({ calls }) => calls);
  const demanded = [hosts, callers].flatMap((demand) => compiled.guaranteesOf(demand));
  const entry = compiled.isBare
    ? amended(found, { name: "main", guarantees: demanded })
    : amended(found, { guarantees: [...found.entry.guarantees, ...demanded], ...(isComputed && NO_ARGUMENTS) });
  const loading = compiled.loadingEntries();
  const reach = reachOf(compiled, [found, ...loading]);
  refuseAbsent(compiled, reach.absent);
  const others = reach.entries.filter((one) => one !== found);

  const { strict } = workspace;
  const main = resultOf(compiled, entry, { demand: hosts, strict, checksLoadOrder: true, findsFree: true });
  const nested = others.map((other) => resultOf(compiled, other));
  const results = [...loading.map((each) => resultOf(compiled, each)), ...nested, main];
  const problems = results.flatMap((result) => problemsOf(compiled, result));
  const verdict = worstVerdict(results);
  // Under `strict`, a warning leaves a proof that does not count.
  if (verdict !== "proved" || problems.length > 0)
    return { verdict: verdict === "proved" ? "unknown" : verdict, problems };

  if (main.proof.contracts.some(({ args }) => args.some(isExpression))) {
    const message =
      "The host monitors these guarantees, so their arguments must be known before the program runs. Write them as constants.";
    throw new Refusal("malformed", [problemAt(workspace, compiled.sources[0]!, found.entry.span.start, message)]);
  }
  refuseAbsent(compiled, absentInEffects(main.proof));
  const executable = {
    receipt: receiptOf(compiled, main),
    nested: nested.map((each) => receiptOf(compiled, each)),
    ...link(workspace, compiled, exported, others, "file" in program),
  };
  const review = reviewOf(workspace, compiled, compiled.restore(main.proof), executable);
  return { verdict, problems, review, executable, ...rulingOf(compiled, found, rules, ruleDemands) };
}

function refuseAbsent(compiled: Compiled, absent: Absent[]): void {
  const firsts = absent.filter((use) => absent.find(({ name }) => name === use.name) === use);
  const problems = compiled.restore(firsts).map(({ name, span: { file, line, column } }) => {
    const details = ["Do without it, or have an effect do that part."];
    return { message: `The sandbox has no ${name}.`, details, file, line, column };
  });
  if (problems.length > 0) throw new Refusal("unsupported", problems);
}

/** Only a constant export is sure to be, when the sandbox calls it, the function that was proved. */
function exportedEntry(workspace: Workspace, compiled: Compiled, name: string): FoundEntry {
  const [main] = compiled.own.keys();
  if (compiled.isBare) return compiled.wrapperOf(main!);
  const checker = compiled.program.getTypeChecker();
  const module = checker.getSymbolAtLocation(compiled.program.getSourceFile(main!)!);
  const exported = module && checker.tryGetMemberInModuleExports(name, module);
  const symbol = exported && exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const isHeld = (call: TS.Node): boolean =>
    symbol?.valueDeclaration === call.parent &&
    (ts.isExportAssignment(call.parent) || (ts.getCombinedNodeFlags(call.parent) & ts.NodeFlags.Const) !== 0);
  const found = compiled.entriesIn(main!).find(({ calls: [call] }) => call && isHeld(call));
  if (found && found.entry.params.required === 0) return found;
  const message = found
    ? `${name} takes arguments, and a run gives it none.`
    : `There is no entry ${name}. Write \`export const ${name} = guaranteed([...], async () => { ... })\`.`;
  throw new Refusal("malformed", [problemAt(workspace, compiled.sources[0]!, found?.entry.span.start ?? 0, message)]);
}

interface Terms extends Partial<Pick<LoweredRequest, "strict" | "checksLoadOrder" | "findsFree">> {
  /** A malformed contract of this is its author's fault, and not the program's. */
  demand?: Demand;
}

function resultOf(compiled: Compiled, found: FoundEntry, terms: Terms = {}): Result {
  const { program, scope, lowered } = compiled;
  const { demand, strict = false, checksLoadOrder = false, findsFree } = terms;
  const result = analyse({ program, scope, lowered, entries: [found], strict, checksLoadOrder, findsFree }).results[0]!;
  const fault = result.proof.problems.find(
    ({ verdict, span }) => verdict === "malformed" && demand && compiled.isStatedBy(demand, span),
  );
  return fault ? compiled.reject(demand!, fault.message) : result;
}

function problemsOf(compiled: Compiled, { findings }: Result): Problem[] {
  const errors = compiled.restore(findings).filter(({ severity }) => severity === "error");
  return errors.map(({ message, details, span: { file, line, column }, counterexample }) => {
    return { message: message.replace("$onlyEffects", "onlyEffects"), details, file, line, column, counterexample };
  });
}

function receiptOf({ program, scope, lowered }: Compiled, result: Result): Receipt {
  return issueReceipts({ program, scope, lowered, results: [result] })[0]!.receipt;
}

/** Each rule is proved in place of whatever the program stated. */
function rulingOf(
  compiled: Compiled,
  found: FoundEntry,
  rules: Rule[],
  demands: Demand[],
): Pick<Examination, "ruling" | "passedOver"> {
  const passedOver: string[] = [];
  let mayBeRejected = false;
  for (const decision of ["reject", "approve"]) {
    for (const [index, rule] of rules.entries()) {
      if (rule.decision !== decision) continue;
      const demand = demands[index]!;
      const result = resultOf(compiled, amended(found, { guarantees: compiled.guaranteesOf(demand) }), {
        demand,
        findsFree: decision === "approve",
      });
      const { proof } = result;
      if (decision === "reject" && proof.verdict !== "refuted") mayBeRejected = true;
      if (proof.verdict !== "proved") continue;
      const loose = (decision === "approve" ? withFree(compiled, proof.effects) : []).flatMap(({ name, free }) => {
        const more = beyond(rule, name, free);
        return more ? [[name, more] as const] : [];
      });
      if (loose.length === 0) return { ruling: { rule, receipt: receiptOf(compiled, result) } };
      passedOver.push(
        `${demand.label} holds, but does not list as "free": ${JSON.stringify(Object.fromEntries(loose))}.`,
      );
    }
    // A reject rule that was left undecided is for a person to weigh.
    if (mayBeRejected) break;
  }
  return { passedOver };
}

function reviewOf(workspace: Workspace, compiled: Compiled, proof: Proof, executable: Executable): Review {
  const { receipt, guest, layers, pins } = executable;
  const digest = (value: unknown): string => sha256(canonicalJson(value));
  const stated = proof.obligations.filter(({ kind }) => kind === "guarantee");
  const promised = stated.filter((_obligation, index) => proof.contracts[index]!.name !== "unconstrained");
  const required = proof.obligations.filter(({ kind }) => kind === "policy");
  return {
    version: 1,
    entry: receipt.entry.name,
    guarantees: [...promised, ...required].map(({ text, says, derived, intentOnly, ...rest }) => {
      const caveat = caveatOf(rest);
      return { text, says: caveat ? `${says} (${caveat})` : says, derived, intentOnly };
    }),
    effects: withFree(compiled, proof.effects),
    warnings: proof.warnings.map(({ kind, message }) => ({ kind, message })),
    assumptions: proof.assumptions,
    files: compiled.sources.map(({ fileName, text }) => ({ name: workspace.nameOf(fileName), text })),
    digests: {
      program: digest(guest),
      layers: digest(layers.files.map((file) => [workspace.nameOf(file), pins[file]])),
      guarantees: digest(
        [proof.contracts, proof.policies].map((uses) => uses.map(({ name, args }) => ({ name, args }))),
      ),
    },
  };
}
