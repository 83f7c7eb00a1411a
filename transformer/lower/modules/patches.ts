// The members of built-ins that the program writes, from the index.
import path from "node:path";
import type * as TS from "typescript";
import { isTestFile } from "../../files.js";
import type { Span } from "../../ir/nodes.js";
import type { Replacement } from "../../ir/program.js";
import type { Analysis } from "../../points-to/analysis.js";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";
import { decoratorsOf, hasBody, isAccess, isConstant, nodeAt, unwrap, wrapped } from "../syntax.js";
import { plainName } from "./replaced.js";

/** Data that a program is meant to write. */
const SETTING =
  /^process\.env\.|^(process\.(exitCode|title|noDeprecation)|Error\.stackTraceLimit|node:events\..*\b(defaultMaxListeners|captureRejections))(\.|$)/;

export function replacedIn(project: Project, index: Analysis): Replacement[] {
  return index.heap.patches.flatMap(({ thing, key, span }) => {
    const fileName = path.resolve(project.options.root, span.file);
    if (project.options.effectFree(fileName) !== undefined) return [];
    // A prototype that was reached from an object may be any, but is most often the program's own.
    const isSome = thing.kind !== "builtin";
    const owner = isSome ? "prototype" : plainName(thing.name);
    const file = project.program.getSourceFile(fileName);
    if (file && isInEntry(project, file, span)) return [];
    const keys = key === undefined ? ((file && keysAt(project, file, span)) ?? (isSome ? [] : [undefined])) : [key];
    return keys
      .filter((each) => owner !== "" || each === undefined || each in globalThis)
      .filter((each) => !SETTING.test(`${owner}.${each}`))
      .filter((each) => !(owner === "process" && each === "env" && isTestFile(span.file)))
      .map((each) => ({ owner, ...(each !== undefined && { key: each }), span }))
      .map((each) => (file && isQuiet(project, file, each) ? { ...each, isQuiet: true } : each));
  });
}

/** The two replacements that programs commonly make, where what is assigned plainly cannot act. */
function isQuiet({ names }: Project, file: TS.SourceFile, { owner, key, span }: Replacement): boolean {
  const write = ts.findAncestor(nodeAt(file, span, ts.isExpression), (node) => !isAccess(node));
  if (!write || !ts.isBinaryExpression(write)) return false;
  const value = unwrap(write.right);
  if (owner === "process" && key === "env")
    return ts.isObjectLiteralExpression(value) && !value.properties.some(ts.isFunctionLike);

  const onlyConverts = (node: TS.Node): boolean => {
    if (ts.isTypeNode(node)) return true;
    if (ts.isPropertyAccessExpression(node)) return node.name.text === "toString" && onlyConverts(node.expression);
    if (ts.isIdentifier(node)) return /^(String|Number)$/.test(node.text) && names.resolve(node)?.kind === "builtin";
    return !ts.isElementAccessExpression(node) && !ts.forEachChild(node, (child) => !onlyConverts(child));
  };
  const isPlain = ({ name, initializer }: TS.ParameterDeclaration): boolean => ts.isIdentifier(name) && !initializer;
  const isToJson = owner === "BigInt.prototype" && key === "toJSON";
  return isToJson && hasBody(value) && value.parameters.every(isPlain) && onlyConverts(value.body);
}

/** An entry that writes to a built-in is not proved, and so never runs. */
function isInEntry({ names }: Project, file: TS.SourceFile, span: Span): boolean {
  const isEntry = (node: TS.Node): boolean => {
    if (ts.isMethodDeclaration(node)) return decoratorsOf(node).some((each) => names.guaranteeCall(each));
    const call = ts.isFunctionLike(node) && wrapped(node).parent;
    return !!call && ts.isCallExpression(call) && names.isApi(call.expression, "guaranteed");
  };
  const isBodyOfEntry = (node: TS.Node): boolean =>
    !ts.isSourceFile(node) && hasBody(node.parent) && node.parent.body === node && isEntry(node.parent);
  return !!ts.findAncestor(nodeAt(file, span, ts.isExpression), isBodyOfEntry);
}

/** The keys that the write at `span` may have, if its text shows them. The index knows only those that are literals. */
function keysAt(project: Project, file: TS.SourceFile, span: Span): string[] | undefined {
  let node = nodeAt(file, span, ts.isExpression);
  if (node && ts.isBinaryExpression(node)) node = unwrap(node.left);
  if (node && ts.isElementAccessExpression(node)) return keysOf(project, node.argumentExpression);
  if (!node || !ts.isCallExpression(node) || !isAccess(node.expression)) return undefined;
  const [, first, ...others] = node.arguments;
  const callee = node.expression.getText();
  if (first && /^(Object|Reflect)\.(defineProperty|set|deleteProperty)$/.test(callee)) return keysOf(project, first);
  if (!first || !/^Object\.(assign|defineProperties)$/.test(callee)) return undefined;
  const names = [first, ...others]
    .map(unwrap)
    .flatMap((source) => (ts.isObjectLiteralExpression(source) ? source.properties.map(({ name }) => name) : undefined))
    .map((name) => (name && "text" in name ? name.text : undefined));
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** None for a symbol that the program made, which no built-in looks up. */
function keysOf(project: Project, key: TS.Expression, depth = 0): string[] | undefined {
  key = unwrap(key);
  if (ts.isStringLiteralLike(key)) return [key.text];
  if (ts.isCallExpression(key)) {
    const callee = key.expression.getText();
    const registered =
      callee === "Symbol.for" && key.arguments[0] ? keysOf(project, key.arguments[0], depth) : undefined;
    return callee === "Symbol" || registered?.every((name) => !name.startsWith("nodejs.")) ? [] : undefined;
  }
  const target = depth < 8 ? project.names.resolve(key) : undefined;
  const value =
    target?.kind === "declared" &&
    isConstant(target.declaration) &&
    ts.isVariableDeclaration(target.declaration) &&
    target.declaration.initializer;
  return value ? keysOf(project, value, depth + 1) : undefined;
}
