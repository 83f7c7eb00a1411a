// Which modules may be loading at the same time: those on one cycle of imports.
import type * as TS from "typescript";
import { importSpecifiers } from "../../internals.js";
import { memoised } from "../../memoised.js";
import { reachable } from "../../reachable.js";
import { ts } from "../../typescript.js";
import { walk } from "../syntax.js";

export class Graph<T> {
  /** All that `start` leads to by one edge or more. */
  readonly beyond: (start: T) => ReadonlySet<T>;

  constructor(edges: (from: T) => Iterable<T>) {
    const next = memoised((from: T) => [...edges(from)]);
    this.beyond = memoised((start: T) => reachable(next(start), next));
  }

  leads(from: T, to: T): boolean {
    return from === to || this.beyond(from).has(to);
  }

  isOnCycle(node: T): boolean {
    return this.beyond(node).has(node);
  }
}

/** Errs towards an edge: an import that the compiler drops counts, unless it says `type`. */
export function importGraph(program: TS.Program): Graph<TS.SourceFile> {
  const checker = program.getTypeChecker();
  return new Graph((file) => {
    const imported = importSpecifiers(file)
      .filter((specifier) => !isTypeImport(specifier))
      .flatMap((specifier) => checker.getSymbolAtLocation(specifier)?.declarations?.filter(ts.isSourceFile) ?? []);
    return [...imported, ...required(program, file)].filter((each) => !each.isDeclarationFile);
  });
}

export function isTypeImport({ parent, pos }: TS.Node): boolean {
  return (
    pos < 0 ||
    ts.isLiteralTypeNode(parent) ||
    (ts.isExportDeclaration(parent) && parent.isTypeOnly) ||
    (ts.isImportDeclaration(parent) &&
      parent.importClause !== undefined &&
      ts.isTypeOnlyImportDeclaration(parent.importClause))
  );
}

/** The checker does not follow `require` in TypeScript. One with a computed name may load anything. */
function required(program: TS.Program, file: TS.SourceFile): TS.SourceFile[] {
  const found: (TS.SourceFile | undefined)[] = [];
  if (!/\brequire\s*\(/.test(file.text)) return [];
  walk(file, (node) => {
    if (!ts.isCallExpression(node) || !ts.isIdentifier(node.expression) || node.expression.text !== "require") return;
    const [name] = node.arguments;
    if (!name || !ts.isStringLiteralLike(name)) return void found.push(...program.getSourceFiles());
    const { resolvedModule } = ts.resolveModuleName(name.text, file.fileName, program.getCompilerOptions(), ts.sys);
    found.push(resolvedModule && program.getSourceFile(resolvedModule.resolvedFileName));
  });
  return found.filter((each) => each !== undefined);
}
