// The top-level constants of trusted layers that `adopt` makes.
import type * as TS from "typescript";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";
import { unwrap } from "../syntax.js";

export interface Adopted {
  declaration: TS.VariableDeclaration;
  call: TS.CallExpression;
  type: TS.Type;
}

const found = new WeakMap<Project, Adopted[]>();

export function adoptedClients(project: Project): Adopted[] {
  if (found.has(project)) return found.get(project)!;
  const { program, options, names, checker } = project;
  const declarations = program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile && options.trusted(file.fileName))
    .flatMap(({ statements }) => statements.filter(ts.isVariableStatement))
    .flatMap(({ declarationList }) => [...declarationList.declarations]);
  const clients = declarations.flatMap((declaration) => {
    const value = declaration.initializer && unwrap(declaration.initializer);
    // As in `global.prisma ?? adopt(...)`.
    const call = value && ts.isBinaryExpression(value) ? unwrap(value.right) : value;
    const isAdopt = call && ts.isCallExpression(call) && names.isApi(call.expression, "adopt");
    return isAdopt ? [{ declaration, call, type: checker.getTypeAtLocation(call) }] : [];
  });
  found.set(project, clients);
  return clients;
}
