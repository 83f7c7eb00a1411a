// The imports and exports through which a name gets to where it is used.
import type * as TS from "typescript";
import { ts } from "../../typescript.js";
import { specifierOf } from "../names.js";
import { isAccess, unwrap } from "../syntax.js";
import { topStatement } from "./timeline.js";

export interface Hop {
  statement: TS.Statement;
  /** The module that it loads. */
  from?: TS.SourceFile;
  /** It imports a default that is exported again, which CommonJS does with a copy. */
  isCopied?: boolean;
}

const MAX_HOPS = 64;

export class Routes {
  constructor(private readonly checker: TS.TypeChecker) {}

  /** For `name` and then for each qualified name that it is part of. Each route starts where the name is used. */
  of(node: TS.Expression): Hop[][] {
    node = unwrap(node);
    if (ts.isIdentifier(node)) {
      const isShorthand = ts.isShorthandPropertyAssignment(node.parent) && node.parent.name === node;
      const { checker } = this;
      const symbol = isShorthand
        ? checker.getShorthandAssignmentValueSymbol(node.parent)
        : checker.getSymbolAtLocation(node);
      return [this.alias(symbol, [])];
    }
    if (!isAccess(node)) return [];
    const key = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
    const outer = this.of(node.expression);
    const module = outer.at(-1)?.at(-1)?.from;
    return module && "text" in key ? [...outer, this.exported(module, String(key.text))] : outer;
  }

  exported(file: TS.SourceFile, name: string, hops: Hop[] = []): Hop[] {
    const module = file.isDeclarationFile ? undefined : this.checker.getSymbolAtLocation(file);
    const own = module?.exports?.get(ts.escapeLeadingUnderscores(name));
    if (own || hops.length > MAX_HOPS) return this.alias(own, hops);
    const stars = module?.exports?.get(ts.InternalSymbolName.ExportStar)?.declarations ?? [];
    for (const statement of stars.filter(ts.isExportDeclaration)) {
      const from = this.loadedBy(statement);
      const symbol = from && !statement.isTypeOnly && this.checker.getSymbolAtLocation(from);
      if (!symbol || !this.checker.tryGetMemberInModuleExports(name, symbol)) continue;
      const isBack = from === file || hops.some((hop) => hop.statement.getSourceFile() === from);
      if (isBack && hops.some((hop) => hop.statement === statement)) continue;
      return this.exported(from, name, [...hops, { statement, from }]);
    }
    return hops;
  }

  private alias(symbol: TS.Symbol | undefined, hops: Hop[], isExported = false): Hop[] {
    const declaration = symbol && symbol.flags & ts.SymbolFlags.Alias ? symbol.declarations?.[0] : undefined;
    if (!declaration || hops.length > MAX_HOPS) return hops;
    const statement = topStatement(declaration);
    const from = this.loadedBy(statement);
    // `export { name }` takes effect where the name is declared.
    const isLocal = !from && ts.isExportSpecifier(declaration);
    const isCopied = isExported && ts.isImportClause(declaration);
    const further = isLocal ? hops : [...hops, { statement, from, isCopied }];
    if (!from) return this.alias(this.checker.getImmediateAliasedSymbol(symbol!), further, isLocal);
    if (ts.isImportClause(declaration)) return this.exported(from, "default", further);
    const isNamed = ts.isImportSpecifier(declaration) || ts.isExportSpecifier(declaration);
    return isNamed ? this.exported(from, (declaration.propertyName ?? declaration.name).text, further) : further;
  }

  private loadedBy(statement: TS.Statement): TS.SourceFile | undefined {
    const specifier = ts.isVariableStatement(statement) ? undefined : specifierOf(statement);
    return specifier ? this.checker.getSymbolAtLocation(specifier)?.declarations?.find(ts.isSourceFile) : undefined;
  }
}
