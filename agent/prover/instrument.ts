// Rewrites the two things that a guest cannot mend from inside QuickJS: `await`, which must keep to its nested entry
// (sandbox/context.ts), and `**`, whose last digit would differ from Node's.
import MagicString from "magic-string";
import type * as TS from "typescript";
import { ts } from "../../transformer/typescript.js";
import { parse } from "./modules.js";

/** From and to CommonJS. The script's fourth argument has the helpers. */
export function instrumented(code: string): string {
  const source = parse("script.js", code);
  const nodes: TS.Node[] = [];
  const collect = (node: TS.Node): void => (ts.forEachChild(node, collect), void nodes.push(node));
  collect(source);
  const names = new Set(nodes.filter(ts.isIdentifier).map(({ text }) => text));
  let helpers = "$helpers";
  while (names.has(helpers)) helpers += "$";

  // Inner nodes come first, so what is added for an outer one goes around them.
  const text = new MagicString(code);
  const wrap = (node: TS.Node, before: string, after: string): unknown =>
    text.prependRight(node.getStart(), before).appendLeft(node.end, after);
  const between = (left: TS.Node, right: TS.Node, glue: string): unknown =>
    text.overwrite(left.end, right.getStart(), glue);

  function raise(node: TS.BinaryExpression): void {
    const { left, right } = node;
    let target: TS.Expression = left;
    while (ts.isParenthesizedExpression(target)) target = target.expression;
    const isMember = ts.isPropertyAccessExpression(target) || ts.isElementAccessExpression(target);
    const member = target as TS.PropertyAccessExpression | TS.ElementAccessExpression;
    if (!isMember || member.expression.kind === ts.SyntaxKind.SuperKeyword) {
      between(left, right, ` = ${helpers}.power(${left.getText()}, `);
      return void text.appendLeft(node.end, ")");
    }
    // The object and the key are evaluated once, and the member is read before the exponent is.
    const place = ts.isPropertyAccessExpression(member) ? `o.${member.name.text}` : "o[k]";
    if (left !== target) text.remove(left.getStart(), target.getStart());
    if (ts.isElementAccessExpression(member)) {
      between(member.expression, member.argumentExpression, ", (");
      between(member.argumentExpression, right, "))(");
    } else between(member.expression, right, ")(");
    wrap(node, `((o, k, v = ${place}) => (e) => (${place} = ${helpers}.power(v, e)))(`, ")");
  }

  for (const node of nodes) {
    if (ts.isAwaitExpression(node)) wrap(node.expression, ` ${helpers}.awaited(`, ")");
    if (ts.isForOfStatement(node) && node.awaitModifier) wrap(node.expression, ` ${helpers}.awaitedEach(`, ")");
    if (!ts.isBinaryExpression(node)) continue;
    if (node.operatorToken.kind === ts.SyntaxKind.AsteriskAsteriskEqualsToken) raise(node);
    if (node.operatorToken.kind !== ts.SyntaxKind.AsteriskAsteriskToken) continue;
    between(node.left, node.right, ", ");
    wrap(node, `${helpers}.power(`, ")");
  }
  return `((${helpers}) => {${text.toString()}\n})(arguments[3]);`;
}
