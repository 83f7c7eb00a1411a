// Calls of effects that no entry reaches. The runtime refuses each of them.
import path from "node:path";
import type * as TS from "typescript";
import type { Analysis } from "../engine/index.js";
import { realPath, relativePath } from "../files.js";
import { emittedSources, importSpecifiers } from "../internals.js";
import type { Span } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import type { LintFinding } from "./finding.js";

export interface EffectCall {
  finding: LintFinding;
  place: string;
  inFunction: boolean;
}

const placeOf = (root: string, { file, start, length }: Span): string =>
  `${realPath(path.resolve(root, file))}:${start + length}`;

/** The calls that the project's entries reach, in any project. */
export function reachedPlaces({ results, scope }: Analysis): string[] {
  return results.flatMap(({ proof }) =>
    proof.effects.flatMap(({ sites }) => sites.map((at) => placeOf(scope.root, at))),
  );
}

/** Leaves out what an entry holds, and all that is read by an entry that the prover could not follow to its end. */
export function effectCalls({ program, scope, results, lowered }: Analysis): EffectCall[] {
  const checker = program.getTypeChecker();
  const entries = new Set<TS.Node>(
    results.flatMap(({ calls }) => calls.map((call) => (ts.isDecorator(call.parent) ? call.parent.parent : call))),
  );
  const unfollowed = results
    .flatMap(({ proof }) => (proof.problems.length > 0 ? proof.globals : []))
    .map((id) => lowered.program.global(id).span);
  const isTest = (file: TS.SourceFile): boolean =>
    importSpecifiers(file).some(({ text }) => text === "ts-surety/testing");

  const found: EffectCall[] = [];
  for (const source of emittedSources(program).filter((file) => !isTest(file))) {
    const file = relativePath(scope.root, source.fileName);
    const visit = (node: TS.Node): void => {
      if (entries.has(node)) return;
      ts.forEachChild(node, visit);
      if (!ts.isCallExpression(node)) return;
      const brand = checker.getTypeAtLocation(node.expression).getProperty("effectName");
      if (!brand) return;
      const type = checker.getTypeOfSymbol(brand);
      const name = type.isStringLiteral() ? type.value : node.expression.getText();
      const start = node.getStart();
      const { line, character } = source.getLineAndCharacterOfPosition(start);
      const span = { file, start, length: node.end - start, line: line + 1, column: character + 1 };
      const message = `No entry reaches this call of ${name}, so it would be refused. Make it from a function with guarantees.`;
      const inFunction = ts.findAncestor(node, ts.isFunctionLike) !== undefined;
      found.push({ finding: { rule: "outside-entry", span, message }, place: placeOf(scope.root, span), inFunction });
    };
    const isUnfollowed = ({ pos, end }: TS.Node): boolean =>
      unfollowed.some((span) => span.file === file && span.length > 0 && pos <= span.start && span.start < end);
    source.statements.filter((statement) => !isUnfollowed(statement)).forEach(visit);
  }
  // A layer's helpers are on offer, and need not be used.
  const isOffered = ({ finding, inFunction }: EffectCall): boolean =>
    inFunction && scope.trusted(path.resolve(scope.root, finding.span.file));
  return found.filter((call) => !isOffered(call));
}
