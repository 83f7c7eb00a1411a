// Finds every mention of `guarantee` and `guaranteed`, under any name, while reading few files.
import type * as TS from "typescript";
import { ts } from "../typescript.js";
import type { Target } from "./names.js";
import type { Project } from "./project.js";
import { isAccess, isReference, isTypeOnly, walk, wrapped } from "./syntax.js";

export interface Use {
  node: TS.Expression;
  /** `namespace` is a module that exports one of the two, used as a value. */
  of: "guarantee" | "guaranteed" | "namespace";
}

export function findUses(project: Project): Use[] {
  const files = project.program.getSourceFiles().filter((file) => project.files.role(file) === "other");
  // However it is renamed later, some file has to name the function or the package first.
  if (!files.some(({ text }) => text.includes("guarantee") || text.includes("ts-surety"))) return [];
  const offers = new Map<TS.Symbol, boolean>();
  const classify = (target: Target | undefined): Use["of"] | undefined => {
    if (target?.kind === "api")
      return target.name === "guarantee" || target.name === "guaranteed" ? target.name : undefined;
    if (target?.kind !== "module") return undefined;
    if (!offers.has(target.symbol)) {
      offers.set(target.symbol, false);
      offers.set(
        target.symbol,
        project.names.exportsOf(target.symbol).some(([, member]) => classify(member)),
      );
    }
    return offers.get(target.symbol) ? "namespace" : undefined;
  };
  return files.filter((file) => !file.isDeclarationFile).flatMap((file) => usesIn(project, file, classify));
}

function usesIn(project: Project, file: TS.SourceFile, classify: (target?: Target) => Use["of"] | undefined): Use[] {
  const { names, checker } = project;
  const imported = new Set<string>();
  for (const name of importedNames(file)) {
    const symbol = checker.getSymbolAtLocation(name);
    if (symbol && classify(names.symbol(symbol))) imported.add(name.text);
  }
  if (imported.size === 0 && !file.text.includes("guarantee")) return [];

  const isJavaScript = (file.flags & ts.NodeFlags.JavaScriptFile) !== 0;
  const uses: Use[] = [];
  walk(file, (node) => {
    if (isTypeOnly(node) || isImportOrExport(node)) return false;
    if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword && node.arguments[0]) {
      if (classify(names.module(node.arguments[0])) && file.text.includes("guarantee"))
        uses.push({ node, of: "namespace" });
    }
    if (!ts.isIdentifier(node) || !isReference(node)) return true;
    // JavaScript also imports with `require`, anywhere.
    if (!imported.has(node.text) && !isJavaScript && !node.text.startsWith("guarantee")) return true;
    let use: TS.Expression = node;
    for (let outer = wrapped(use).parent; isAccess(outer) && names.resolve(outer); outer = wrapped(use).parent)
      use = outer;
    const of = classify(names.resolve(use));
    if (of && !ts.isExportAssignment(use.parent)) uses.push({ node: use, of });
    return true;
  });
  return uses;
}

function isImportOrExport(node: TS.Node): boolean {
  return ts.isImportDeclaration(node) || ts.isImportEqualsDeclaration(node) || ts.isExportDeclaration(node);
}

function importedNames(file: TS.SourceFile): TS.Identifier[] {
  return file.statements.flatMap((statement) => {
    if (ts.isImportEqualsDeclaration(statement)) return [statement.name];
    if (!ts.isImportDeclaration(statement) || !statement.importClause) return [];
    const { name, namedBindings } = statement.importClause;
    const named = !namedBindings ? [] : ts.isNamespaceImport(namedBindings) ? [namedBindings] : namedBindings.elements;
    return [...(name ? [name] : []), ...named.map((each) => each.name)];
  });
}
