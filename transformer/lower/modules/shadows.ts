// Code in which a name may mean one thing to the checker, and another once it is compiled and runs.
//
// Sound because it asks nothing of the compiler's errors, which a comment can silence: it looks at each declaration.
import type * as TS from "typescript";
import { emitsCommonJs } from "../../internals.js";
import { ts } from "../../typescript.js";
import { perProject } from "../per-project.js";
import type { Project } from "../project.js";
import * as syntax from "../syntax.js";
import { targetOf } from "./emit.js";

interface Shadow {
  /** The code that it affects. */
  scope: TS.Node;
  construct: string;
}

const HELPER =
  /^(globalThis|__(await(er)?|async\w+|rest|classPrivateField\w+|\w+DisposableResource|disposeResources|(esD|d)ecorate|runInitializers|propKey|setFunctionName|metadata|param|import(Star|Default)|exportStar|createBinding|setModuleDefault))$/;
/** What the helpers, and syntax that is compiled away, are made of. */
const USED_BY_HELPERS = /^(Object|Array|Math|Symbol|Promise|Reflect|Weak(Map|Set)|(Type|Suppressed)Error)$/;

const isScope = (node: TS.Node): boolean =>
  ts.isFunctionLike(node) || ts.isClassStaticBlockDeclaration(node) || ts.isModuleBlock(node) || ts.isSourceFile(node);
const scopeOf = (declaration: TS.Node): TS.Node => ts.findAncestor(declaration.parent, isScope)!;

const needsHelper = (node: TS.Node): boolean =>
  ts.isDecorator(node) || (ts.isVariableDeclarationList(node) && (node.flags & ts.NodeFlags.Using) !== 0);

const BINDS = [
  "VariableDeclaration BindingElement Parameter FunctionDeclaration FunctionExpression ClassDeclaration",
  "ClassExpression EnumDeclaration ModuleDeclaration ImportClause ImportSpecifier NamespaceImport ImportEqualsDeclaration",
].flatMap((list) => list.split(" ") as (keyof typeof TS.SyntaxKind)[]);

export const shadowsIn = perProject(search);

function search(project: Project, file: TS.SourceFile): Shadow[] {
  const shadows: Shadow[] = [];
  const binders = new Set(BINDS.map((name) => ts.SyntaxKind[name]));
  const taken = new Map<unknown, Map<string, TS.Node>>();
  const refuse = (scope: TS.Node, name: TS.Identifier, why: string): void => {
    const { file, line } = project.files.span(name);
    shadows.push({ scope, construct: `code that can see the \`${name.text}\` of ${file}:${line}, ${why}` });
  };
  syntax.walk(file, (node) => {
    if (syntax.isTypeOnly(node) || syntax.hasModifier(node, ts.SyntaxKind.DeclareKeyword)) return false;
    const { name } = node as TS.NamedDeclaration;
    if (!name || !ts.isIdentifier(name)) return true;
    const captured = binders.has(node.kind) && capturedBy(project, node, name.text);
    for (const scope of captured || []) refuse(scope, name, "which the compiled code would take for another");
    if (hasNamesake(node, name.text)) refuse(scopeOf(node), name, "which is also a parameter or a caught error");
    const table = tableOf(project, node);
    if (!table) return true;
    const names = taken.get(table) ?? taken.set(table, new Map()).get(table)!;
    const earlier = names.get(name.text);
    if (earlier && !(syntax.isVar(earlier) && syntax.isVar(node)))
      for (const each of [earlier, node]) refuse(scopeOf(each), name, "which is declared twice");
    names.set(name.text, node);
    return true;
  });
  return shadows;
}

/** Whether a `var` or a function is one variable to the checker with another that JavaScript keeps apart from it. */
function hasNamesake(node: TS.Node, name: string): boolean {
  if (!syntax.isVar(node) && !ts.isFunctionDeclaration(node)) return false;
  const scope = scopeOf(node);
  const binds = (each?: TS.VariableDeclaration | TS.ParameterDeclaration): boolean =>
    !!each && syntax.boundNames(each.name).some(({ text }) => text === name);
  const catches = (outer: TS.Node): boolean | "quit" =>
    outer === scope ? "quit" : ts.isCatchClause(outer) && binds(outer.variableDeclaration);
  if (syntax.isVar(node) && ts.findAncestor(node, catches)) return true;
  // Only a function among the parameters goes on seeing them once the body has its own variables.
  const parameters = ts.isFunctionLike(scope) ? scope.parameters : [];
  const isCode = (part: TS.Node): boolean => syntax.hasBody(part) || ts.isClassLike(part);
  return parameters.some(binds) && parameters.some((each) => syntax.contains(each, isCode));
}

/** What holds a function, a `var` or a static member. JavaScript lets a second one of the same name replace it. */
function tableOf({ checker }: Project, node: TS.Node): unknown {
  const isMember = syntax.isStatic(node) && (ts.isPropertyDeclaration(node) || ts.isMethodDeclaration(node));
  if (ts.isFunctionLike(node) && !syntax.hasBody(node)) return undefined;
  if (!isMember && !ts.isFunctionDeclaration(node) && !syntax.isVariable(node)) return undefined;
  const scope = scopeOf(node);
  const owner = isMember ? node.parent : ts.isModuleBlock(scope) && syntax.isExported(node) && scope.parent;
  const { name } = (owner || {}) as TS.NamedDeclaration;
  if (owner) return (name && checker.getSymbolAtLocation(name)) ?? owner;
  if (syntax.isVariable(node)) return syntax.isVar(node) && scope;
  return ts.isBlock(node.parent) && node.parent.parent === scope ? scope : node.parent;
}

/** The code in which the compiler writes this name, or to which it moves one, with another variable in mind. */
function capturedBy(project: Project, declaration: TS.Node, name: string): TS.Node[] {
  const [file, scope] = [declaration.getSourceFile(), scopeOf(declaration)];
  if (ts.isTypeOnlyImportDeclaration(declaration)) return [];
  if (HELPER.test(name)) return [scope];
  if (USED_BY_HELPERS.test(name))
    return targetOf(project) < ts.ScriptTarget.ES2022 || syntax.contains(file, needsHelper) ? [scope] : [];
  if (name === "exports" && emitsCommonJs(project.program, file))
    return mentionsIn(project, scope, (_, of) => syntax.isVariable(of) && syntax.isExported(of));
  if (!ts.isConstructorDeclaration(scope)) return [];
  const { useDefineForClassFields } = project.program.getCompilerOptions();
  if (useDefineForClassFields !== false && targetOf(project) >= ts.ScriptTarget.ES2022) return [];
  // The initialisers of fields are moved into the constructor.
  return scope.parent.members
    .filter((member) => ts.isPropertyDeclaration(member) && member.initializer && !syntax.isStatic(member))
    .map((field) => (field as TS.PropertyDeclaration).initializer!)
    .flatMap((value) => mentionsIn(project, value, (text, of) => text === name && !syntax.isWithin(of, value)));
}

/** The names in `root` of those declarations of its own file that pass `test`. */
function mentionsIn({ names }: Project, root: TS.Node, test: (name: string, of: TS.Node) => boolean): TS.Node[] {
  const found: TS.Node[] = [];
  syntax.walk(root, (node) => {
    const target = ts.isIdentifier(node) && syntax.isReference(node) && names.resolve(node);
    const of = target && target.kind === "declared" && target.declaration;
    if (of && of.getSourceFile() === root.getSourceFile() && test((node as TS.Identifier).text, of)) found.push(node);
    return !syntax.isTypeOnly(node);
  });
  return found;
}
