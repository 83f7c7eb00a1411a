// The modules that are generated around a program. Each keeps the program's text in one piece, after a prefix on
// its first line, so that a place in the module is easily turned back into a place in the program.
import type * as TS from "typescript";
import { ts } from "../../transformer/typescript.js";

export interface Generated {
  text: string;
  /** The length of what precedes the program's text. */
  shift: number;
  /** Where the entry that is put around it ends. */
  end?: number;
}

/** Brings in the API under names that a program is unlikely to use. If it does, that is a compiler error. */
const API_IMPORT = 'import { guaranteed as $guaranteed, onlyEffects as $onlyEffects } from "ts-surety";';
const OPEN = "$guaranteed([$onlyEffects()], async () => {";

export function parse(file: string, text: string): TS.SourceFile {
  return ts.createSourceFile(file, text, ts.ScriptTarget.ES2022, true);
}

export function isModule(source: TS.SourceFile): boolean {
  return source.statements.some((node) => isImportOrExport(node) || exportKeywords(node).length > 0);
}

function isImportOrExport(node: TS.Node): boolean {
  return (
    ts.isImportDeclaration(node) ||
    ts.isImportEqualsDeclaration(node) ||
    ts.isExportDeclaration(node) ||
    ts.isExportAssignment(node)
  );
}

function exportKeywords(node: TS.Node): TS.Node[] {
  const modifiers = (ts.canHaveModifiers(node) && ts.getModifiers(node)) || [];
  return modifiers.filter(({ kind }) => kind === ts.SyntaxKind.ExportKeyword || kind === ts.SyntaxKind.DefaultKeyword);
}

function withoutShebang(text: string): string {
  return text.replace(/^#!/, "//");
}

/** A bare body, or one function, as a default export. The placeholder guarantee is replaced before the proof. */
export function bodyAsModule(source: TS.SourceFile, imports: string): Generated {
  const [only, another] = source.statements;
  const lone = only && !another && (ts.isExpressionStatement(only) ? only.expression : only);
  let inner = lone;
  while (inner && ts.isParenthesizedExpression(inner)) inner = inner.expression;
  const isFunction = inner && ts.isFunctionLike(inner);
  const isValue = lone && (isFunction || ts.isExpressionStatement(only));
  const text = withoutShebang(source.text);
  const prefix = `export default ${OPEN}${isValue ? "return (" : ""}`;
  const body = isValue ? `${text.slice(0, lone.end)})${isFunction ? "()" : ""};` : text;
  return wrap(prefix, body, imports);
}

function wrap(prefix: string, body: string, imports: string): Generated {
  const entry = `${prefix}${body}\n});`;
  return { text: `${entry}\n${API_IMPORT}\n${imports}`, shift: prefix.length, end: entry.length };
}

/** A module's own statements as the body of an entry that may make no effect. It is proved, and never run. */
export function loadingAsEntry(source: TS.SourceFile): Generated {
  const units = withoutShebang(source.text).split("");
  const blank = (start: number, end: number, replacement = ""): void => {
    for (let at = start; at < end; at++) if (!/[\r\n]/.test(units[at]!)) units[at] = replacement[at - start] ?? " ";
  };
  const imports = source.statements.filter(ts.isImportDeclaration).map((node) => node.getText());
  for (const node of source.statements) {
    const [exported, byDefault] = exportKeywords(node);
    // The semicolon keeps the statements before and after from joining up.
    if (ts.isExportAssignment(node)) blank(node.getStart(), node.expression.pos, ";0,");
    else if (isImportOrExport(node)) blank(node.getStart(), node.end, ";");
    else if (exported) {
      const isAnonymous = byDefault && !(node as TS.ClassDeclaration).name;
      blank(exported.getStart(), (byDefault ?? exported).end, exported.pos > node.pos ? "" : isAnonymous ? ";0," : ";");
      if (isAnonymous) units[node.end - 1] += ";";
    }
  }
  return wrap(OPEN, units.join(""), imports.join("\n"));
}

/** An entry that only states `contracts`, one a line. */
export function contractsAsModule(contracts: string[], imports: string): string {
  const api = 'import { guaranteed, onlyEffects, unconstrained } from "ts-surety";';
  return `guaranteed([${contracts.join("\n,")}\n], () => {});\n${api}\n${imports}`;
}

export function isOneCall(text: string): boolean {
  const source = parse("contract.ts", text);
  const [only, another] = source.statements;
  if (!only || another || !ts.isExpressionStatement(only) || !ts.isCallExpression(only.expression)) return false;
  return only.expression.end === only.end && syntaxErrors(source).length === 0;
}

/** The parser's own errors. Top-level `return` and `await` are not among them. */
export function syntaxErrors(source: TS.SourceFile): TS.DiagnosticWithLocation[] {
  return (source as unknown as { parseDiagnostics: TS.DiagnosticWithLocation[] }).parseDiagnostics;
}

/** Finds an `await` that belongs to no function within `node`. */
export function topLevelAwait(node: TS.Node): TS.Node | undefined {
  if (ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier)) return node;
  return ts.isFunctionLike(node) ? undefined : ts.forEachChild(node, topLevelAwait);
}
