// Everything that one file does, lowered for the whole-program index.
import type * as TS from "typescript";
import type { ModuleFacts } from "../ir/module-facts.js";
import type { GlobalId } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { lowerInit, namespaceMembers } from "./definitions.js";
import { newUnit } from "./grammar.js";
import { isJson } from "./names.js";
import { type Project, classOf } from "./project.js";
import { boundNames, hasBody, hasModifier, isVar } from "./syntax.js";

export function factsOf(project: Project, file: TS.SourceFile): ModuleFacts {
  const module = project.fileGlobal("module", file);
  const facts: ModuleFacts = { module, globals: [], statements: [], namespaces: [] };
  const seen = new Set<GlobalId>();

  const add = (id: GlobalId): void => {
    const origin = project.origins.get(id)!;
    if (seen.has(id)) return;
    seen.add(id);
    const init = lowerInit(newUnit(project, file, "index"), id, origin);
    const isClass = classOf(origin.declaration) !== undefined;
    facts.globals.push({ id, ...(init && { init }), ...(isClass && { isClass }) });
    if (origin.kind !== "declared" && origin.kind !== "module") return;
    const members = namespaceMembers(project, origin.declaration).flatMap(([name, target]) =>
      target.kind === "declared" ? [{ name, id: project.idOf(target.declaration) }] : [],
    );
    if (members.length > 0) facts.namespaces.push({ id, members });
  };
  const addNamed = (name: TS.Identifier): void => add(project.idOf(project.names.declarationOf(name)));

  const visit = (node: TS.Node): void => {
    if (hasModifier(node, ts.SyntaxKind.DeclareKeyword)) return;
    if (ts.isVariableStatement(node)) {
      for (const declaration of node.declarationList.declarations) {
        boundNames(declaration.name).forEach(addNamed);
        if (!ts.isIdentifier(declaration.name) && !isVar(declaration)) add(project.patternId(declaration));
      }
      if (isVar(node.declarationList)) facts.statements.push(newUnit(project, node, "index").statement(node));
    } else if (ts.isModuleDeclaration(node)) {
      const isValue = (project.checker.getSymbolAtLocation(node.name)?.flags ?? 0) & ts.SymbolFlags.ValueModule;
      if (isValue && ts.isIdentifier(node.name)) addNamed(node.name);
      if (node.body) (ts.isModuleBlock(node.body) ? node.body.statements : [node.body]).forEach(visit);
    } else if (ts.isEnumDeclaration(node)) {
      addNamed(node.name);
    } else if (ts.isClassDeclaration(node) || ts.isExportAssignment(node) || hasBody(node)) {
      add(project.idOf(node));
    } else if (!ts.isImportDeclaration(node) && !ts.isImportEqualsDeclaration(node) && !ts.isExportDeclaration(node)) {
      facts.statements.push(newUnit(project, node, "index").statement(node as TS.Statement));
    }
  };

  if (isJson(file)) add(project.fileGlobal("json", file));
  else file.statements.forEach(visit);
  add(module);
  return facts;
}
