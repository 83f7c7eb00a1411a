// The top-level constants of trusted layers that `adopt` makes.
import type * as TS from "typescript";
import { ts } from "../../typescript.js";
import { perProject } from "../per-project.js";
import { unwrap } from "../syntax.js";

export interface Adopted {
  declaration: TS.VariableDeclaration;
  call: TS.CallExpression;
  type: TS.Type;
}

export const adoptedClients = perProject(({ program, options, names, checker }): Adopted[] => {
  const declarations = program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile && options.trusted(file.fileName))
    .flatMap(({ statements }) => statements.filter(ts.isVariableStatement))
    .flatMap(({ declarationList }) => [...declarationList.declarations]);
  return declarations.flatMap((declaration) => {
    const value = declaration.initializer && unwrap(declaration.initializer);
    // As in `global.prisma ?? adopt(...)`.
    const call = value && ts.isBinaryExpression(value) ? unwrap(value.right) : value;
    const isAdopt = call && ts.isCallExpression(call) && names.isApi(call.expression, "adopt");
    return isAdopt ? [{ declaration, call, type: checker.getTypeAtLocation(call) }] : [];
  });
});
