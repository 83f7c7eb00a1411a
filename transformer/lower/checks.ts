// The statements beside a top-level constant that stop its module from loading when a setting is wrong.
//
// Sound because each list holds every statement on the way that could run any code, or else ends there.
import type * as TS from "typescript";
import { isReferencedSource } from "../internals.js";
import type { Expr, GlobalId } from "../ir/nodes.js";
import type { Global } from "../ir/program.js";
import { ts } from "../typescript.js";
import { newUnit } from "./grammar.js";
import type { Project } from "./project.js";
import { boundNames, contains, isFixed, isReference, isTypeOnly, isVar, rootDeclaration, walk } from "./syntax.js";

/** A check that is further from the declaration than this many statements is not looked for. */
const MAX_DISTANCE = 100;

export function checksOf(project: Project, id: GlobalId): Global["checks"] {
  const origin = project.origins.get(id);
  const root = (origin?.kind === "declared" || origin?.kind === "pattern") && rootDeclaration(origin.declaration);
  if (!root || !ts.isVariableDeclaration(root) || isFixed(root.initializer)) return undefined;
  const statement = root.parent.parent;
  const file = statement.parent;
  // A summary holds no checks, and a referenced project must give the verdicts that its summary would.
  if (!ts.isVariableStatement(statement) || !ts.isSourceFile(file) || isReferencedSource(project.program, file))
    return undefined;

  const upToLast = (statements: TS.Statement[], isAbout: (node: TS.Node) => boolean): Expr[] => {
    const near = statements.slice(0, MAX_DISTANCE);
    const last = near.findLastIndex((each) => mayStop(project, each) && contains(each, isAbout));
    return lowerAll(project, last < 0 ? [] : near.slice(0, last + 1), id);
  };
  const position = file.statements.indexOf(statement);
  const isAlone = statement.declarationList.declarations.length === 1;
  // A function that is called as a check may look at the setting without being handed it.
  const isCall = (node: TS.Node): boolean => ts.isExpressionStatement(node);
  const before = upToLast(
    isAlone ? file.statements.slice(0, position).reverse() : [],
    (node) => isCall(node) || namesEnv(node),
  );
  const after = upToLast(file.statements.slice(position + Number(isAlone)), (node) => {
    const target = ts.isIdentifier(node) && isReference(node) ? project.names.resolve(node) : undefined;
    return isCall(node) || (target?.kind === "declared" && target.declaration === origin.declaration);
  });
  return before.length + after.length > 0 ? { before, after } : undefined;
}

const namesEnv = (node: TS.Node): boolean => ts.isIdentifier(node) && node.text === "env";

/** Only a guess at which statements are worth following. */
function mayStop(project: Project, statement: TS.Statement): boolean {
  if (ts.isExpressionStatement(statement)) {
    const callee = ts.isCallExpression(statement.expression) && project.names.resolve(statement.expression.expression);
    if (!callee) return false;
    return callee.kind === "declared"
      ? stops(callee.declaration)
      : callee.kind === "builtin" && /assert/.test(callee.name);
  }
  return (ts.isIfStatement(statement) || ts.isForOfStatement(statement)) && stops(statement);
}

const stops = (code: TS.Node): boolean =>
  contains(code, (node) => ts.isThrowStatement(node) || (ts.isIdentifier(node) && /^(exit|assert)$/.test(node.text)));

function lowerAll(project: Project, statements: TS.Statement[], own: GlobalId): Expr[] {
  const lowered: Expr[] = [];
  for (const statement of statements) {
    if (isInert(statement)) continue;
    if (ts.isVariableStatement(statement) && !isVar(statement.declarationList)) {
      const names = statement.declarationList.declarations.map(({ name }) => name);
      if (!names.every(ts.isIdentifier) && names.some((name) => boundNames(name).length === 0)) break;
      const ids = names.map((name) =>
        ts.isIdentifier(name) ? project.idOf(name.parent) : project.patternId(name.parent as TS.VariableDeclaration),
      );
      const span = project.files.span(statement);
      lowered.push(...ids.filter((id) => id !== own).map((id): Expr => ({ kind: "global", id, span })));
    } else if (ts.isExpressionStatement(statement) || ts.isIfStatement(statement) || ts.isForOfStatement(statement)) {
      lowered.push({ kind: "block", locals: [], body: [newUnit(project, statement, "proof").statement(statement)] });
    } else break;
  }
  return lowered;
}

/** Whether it is a declaration that calls nothing, loads nothing and assigns nothing. */
function isInert(statement: TS.Statement): boolean {
  if (ts.isExportDeclaration(statement)) return !statement.moduleSpecifier;
  const declares = [ts.isVariableStatement, ts.isFunctionDeclaration, ts.isClassDeclaration, ts.isEnumDeclaration];
  if (!declares.some((is) => is(statement))) return isTypeOnly(statement);
  let acts = false;
  walk(statement, (node) => {
    const operator = ts.isBinaryExpression(node) ? node.operatorToken.kind : ts.SyntaxKind.Unknown;
    acts ||=
      ts.isCallLikeExpression(node) ||
      ts.isAwaitExpression(node) ||
      ts.isDeleteExpression(node) ||
      [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(
        (node as TS.PrefixUnaryExpression).operator,
      ) ||
      (operator >= ts.SyntaxKind.FirstAssignment && operator <= ts.SyntaxKind.LastAssignment);
    return !acts && !(ts.isBlock(node) && ts.isFunctionLike(node.parent)) && !ts.isArrowFunction(node);
  });
  return !acts;
}
