// Finds the effect that a type such as `typeof sendEmail` names. Only a lead: the evaluator checks what the global holds.
import type * as TS from "typescript";
import type { GlobalId } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { perProject } from "./per-project.js";
import type { Project } from "./project.js";

const exported = perProject(exportedEffects);

export function effectNameOf(checker: TS.TypeChecker, type: TS.Type): string | undefined {
  const property = type.getProperty("effectName");
  const name = property && checker.getTypeOfSymbol(property);
  return name?.isStringLiteral() ? name.value : undefined;
}

/** The export of a trusted layer that has the type of the effect `name`, if just one does. */
export function effectGlobal(project: Project, name: string): GlobalId | undefined {
  const [only, other] = exported(project).get(name) ?? [];
  return other === undefined ? only : undefined;
}

function exportedEffects(project: Project): Map<string, Set<GlobalId>> {
  const { checker, files, names, options, program } = project;
  const found = new Map<string, Set<GlobalId>>();
  const isLayer = (file: TS.SourceFile): boolean => files.role(file) === "other" && options.trusted(file.fileName);
  for (const file of program.getSourceFiles().filter(isLayer)) {
    const module = checker.getSymbolAtLocation(file);
    for (const [, target] of module ? names.exportsOf(module) : []) {
      if (target.kind !== "declared" && target.kind !== "library") continue;
      // Inferring a contract's type is slow, and a layer has many that a program never states.
      if (target.kind === "declared" && isContract(project, target.declaration)) continue;
      const name = effectNameOf(checker, checker.getTypeOfSymbol(target.symbol));
      if (name === undefined) continue;
      const value = project.valueOf(target, file, files.span(file));
      if (value.kind === "global") found.set(name, (found.get(name) ?? new Set<GlobalId>()).add(value.id));
    }
  }
  return found;
}

function isContract({ names }: Project, declaration: TS.Node): boolean {
  const value = ts.isVariableDeclaration(declaration) && !declaration.type && declaration.initializer;
  return !!value && ts.isCallExpression(value) && names.isApi(value.expression, "contract");
}
