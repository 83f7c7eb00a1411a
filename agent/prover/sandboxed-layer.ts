// A layer's helpers are proved as part of the program, so they run with it, in the sandbox. Much of the rest of a
// layer cannot load there: clients, keys, `node:*`. So each statement is tried alone, and what a failed one would
// have defined ends the run when it is read. None of this is relied on for safety.
import type * as TS from "typescript";
import { boundNames } from "../../transformer/lower/syntax.js";
import { ts } from "../../transformer/typescript.js";
import { parse, topLevelAwait } from "./modules.js";

const PRELUDE = `const $failed = Object.create(null), $sandbox = arguments[3];
const $fail = (holder, names, cause) => names.forEach((name) => Reflect.defineProperty(holder, name, {
  configurable: true,
  get: () => $sandbox.lacks(name + " of a trusted layer, since " + cause.message),
}));`;

/** From and to CommonJS. */
export function forSandbox(code: string): string {
  const source = parse("layer.js", withoutBodies(code));
  const variables: string[] = [];
  const statements = source.statements.flatMap((statement) => {
    if (ts.isFunctionDeclaration(statement)) return statement.getText();
    if (ts.isClassDeclaration(statement)) {
      variables.push(statement.name!.text);
      return attempt(statement, `${statement.name!.text} = ${statement.getText()}`, "$failed", [statement.name!.text]);
    }
    if (!ts.isVariableStatement(statement))
      return attempt(statement, statement.getText(), "exports", exportedBy(statement));
    return statement.declarationList.declarations.map((declaration) => {
      const names = boundNames(declaration.name).map(({ text }) => text);
      variables.push(...names);
      return attempt(declaration, `(${declaration.getText()})`, "$failed", names);
    });
  });
  // `with` puts the throwing getters in front of the variables.
  return `${PRELUDE}\nvar ${["$none", ...variables].join()};\nwith ($failed) $sandbox.loadLayer(exports, () => {"use strict";\n${statements.join("\n")}\n});`;
}

function attempt(node: TS.Node, code: string, holder: string, names: string[]): string {
  const body = topLevelAwait(node) ? 'throw new Error("it awaits at the top level")' : code;
  return `try { ${body} } catch (error) { $fail(${holder}, ${JSON.stringify(names)}, error); }`;
}

function exportedBy(statement: TS.Statement): string[] {
  return /^exports\.([\p{ID_Continue}$]+) = /u.exec(statement.getText())?.slice(1) ?? [];
}

/** Keeps only the name of each `effect(name, body, spec)`, and blanks `import.meta`, which a script cannot hold. */
function withoutBodies(code: string): string {
  const pieces: string[] = [];
  let copied = 0;
  const replace = (start: number, end: number, text: string): void => {
    pieces.push(code.slice(copied, start), text);
    copied = end;
  };
  const visit = (node: TS.Node): void => {
    if (
      ts.isCallExpression(node) &&
      node.arguments.length > 1 &&
      /^\(0, \w+\.effect\)$/.test(node.expression.getText())
    )
      replace(node.arguments[0]!.end, node.end, ")");
    else if (ts.isMetaProperty(node) && node.name.text === "meta") replace(node.getStart(), node.end, "$importMeta");
    else ts.forEachChild(node, visit);
  };
  visit(parse("layer.js", code));
  return pieces.join("") + code.slice(copied);
}
