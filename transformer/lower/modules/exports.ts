// The index shows that the program leaves a constant alone. A package that uses the program is in no index, so each
// constant that it could get at is marked, and the door checks that it is still as its module made it.
import type * as TS from "typescript";
import type { Global, Mark } from "../../ir/program.js";
import { ts } from "../../typescript.js";
import { namespaceMembers } from "../definitions.js";
import { isTopLevel } from "../syntax.js";
import type { Modules } from "./load-order.js";

const constantsAmong = (modules: Modules, globals: readonly Global[]): Global[] =>
  globals.filter(({ init, trusted, span }) => init && !trusted && modules.sourceOf(span));

export function marksOfExposed(modules: Modules, globals: readonly Global[]): Mark[] {
  const constants = constantsAmong(modules, globals);
  const files = new Set(constants.map(({ span }) => modules.sourceOf(span)!));
  const ids = new Set(constants.map(({ id }) => id));
  return [
    ...constants.flatMap((global) => markOf(modules, global) ?? []),
    ...[...files].filter((file) => modules.isCommonJs(file)).flatMap((file) => commonJsExports(modules, file, ids)),
  ];
}

/** For a proof that looks at a function's properties. Others may watch the same constants less closely, by their ids. */
export const marksOfFunctions = (modules: Modules, globals: readonly Global[]): Mark[] =>
  constantsAmong(modules, globals)
    .flatMap((global) => (global.exposesFunction && markOf(modules, { ...global, exposed: "functions" })) || [])
    .map((mark) => ({ ...mark, id: `${mark.id} or a function's property` }));

function markOf(modules: Modules, { id, exposed: reach }: Global): Mark | undefined {
  const { project } = modules;
  const [holder, field] = id.split("::@field::");
  const origin = modules.originOf(holder!);
  const isStatic = origin?.kind === "field" && origin.staticOf !== undefined;
  if (!origin || (origin.kind !== "declared" && !isStatic) || /^[#@]/.test(field ?? "")) return undefined;
  const { declaration } = origin;
  const owner = isStatic ? project.origins.get(origin.staticOf!.owner)!.declaration : declaration;
  if (!isTopLevel(owner)) return undefined;
  if (ts.isExportAssignment(owner))
    return reach && { kind: "kept", id, span: project.files.span(owner.expression), reach };

  const holders = [...(isStatic ? [declaration] : []), owner];
  for (let outer = owner.parent; !ts.isSourceFile(outer); outer = outer.parent)
    if (ts.isModuleDeclaration(outer)) holders.push(outer);
  const [root, ...names] = holders.map((each) => (each as TS.NamedDeclaration).name).reverse();
  if (!root || !names.every((name) => name && "text" in name && !ts.isPrivateIdentifier(name))) return undefined;
  const path = [...names.map((name) => (name as TS.Identifier).text), ...(field === undefined ? [] : [field])];
  return reach || path.length > 0 ? { kind: "kept", id, span: project.files.span(root), path, reach } : undefined;
}

/** These are properties that anyone may assign, and the program's own modules read them. */
function commonJsExports({ project }: Modules, file: TS.SourceFile, read: Set<string>): Mark[] {
  const span = project.files.span(file.statements.at(-1)!);
  return namespaceMembers(project, file).flatMap(([name, target]): Mark[] => {
    const isRead =
      target.kind === "declared" &&
      target.declaration.getSourceFile() === file &&
      read.has(project.idOf(target.declaration));
    return isRead ? [{ kind: "export", id: `${project.files.key(file)}#exports.${name}`, span, path: [name] }] : [];
  });
}
