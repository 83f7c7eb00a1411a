// The constructs whose meaning the compiler changes under some options. What is not modelled as emitted is refused.
import type * as TS from "typescript";
import { isCommonJs } from "../../internals.js";
import { builtin, literal } from "../../ir/build.js";
import type { Expr } from "../../ir/nodes.js";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";
import { contains, isAccess, isStatic, unwrap } from "../syntax.js";
import type { Unit } from "../unit.js";

/** The default depends on the release and on `module`. The name of the default library gives it away. */
export function targetOf({ program }: Project): TS.ScriptTarget {
  const options = program.getCompilerOptions();
  const isModern = (): boolean => /^lib\.es(next|202[2-9]|20[3-9])/.test(ts.getDefaultLibFileName(options));
  return options.target ?? (isModern() ? ts.ScriptTarget.ES2022 : ts.ScriptTarget.ES5);
}

/** ES5 has no classes, block scopes or iterators, and what stands in for them differs all over. */
export function changedFunction(unit: Unit, node: TS.Node): Expr | undefined {
  if (unit.purpose !== "proof" || targetOf(unit.project) >= ts.ScriptTarget.ES2015) return undefined;
  return unit.refuse(node, "code that is compiled to ES5", 'Set "target" to "es2015" or later.');
}

/** Before ES2018 a spread becomes `Object.assign`, which calls accessors, and takes `__proto__` for the prototype. */
export function withSpreadAsEmitted(unit: Unit, node: TS.ObjectLiteralExpression, object: Expr): Expr {
  const isAssigned = node.properties.some(ts.isSpreadAssignment) && targetOf(unit.project) < ts.ScriptTarget.ES2018;
  if (!isAssigned || unit.purpose !== "proof") return object;
  const accessor = node.properties.find(ts.isAccessor);
  const construct = "an accessor beside a spread, which the compiler turns into `Object.assign`";
  if (accessor) return unit.refuse(accessor, construct, 'Set "target" to "es2018" or later, or use a method.');
  const span = unit.span(node);
  const args: Expr[] = [{ kind: "object", members: [], span }, object];
  return { kind: "invoke", object: builtin("Object", span), key: literal("assign"), args, span };
}

/** For a class whose fields are assigned, not defined: a static field that an inherited accessor would take. */
export function changedStaticField(unit: Unit, lineage: TS.ClassLikeDeclaration[]): Expr | undefined {
  const { checker } = unit.project;
  const [node, ...ancestors] = lineage;
  const base = lineage.at(-1)!.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  const isInherited = ({ name }: TS.PropertyDeclaration): boolean => {
    if (ts.isPrivateIdentifier(name)) return false;
    const key = "text" in name ? name.text : undefined;
    const isIt = (member: TS.ClassElement): boolean =>
      isStatic(member) &&
      (ts.isAccessor(member) || ts.isAutoAccessorPropertyDeclaration(member)) &&
      (key === undefined || !("text" in member.name) || member.name.text === key);
    // What a parent that is not named directly declares, only its type tells.
    const declared = base && key && checker.getTypeAtLocation(base.expression).getProperty(key)?.declarations;
    return [...ancestors.flatMap(({ members }) => members), ...((declared || []) as TS.ClassElement[])].some(isIt);
  };
  const fields = node!.members.filter(ts.isPropertyDeclaration);
  const field = fields.find((each) => isStatic(each) && each.initializer && isInherited(each));
  const construct = "a static field that the compiler assigns, and so hands to an inherited accessor";
  return field && unit.refuse(field, construct, 'Turn "useDefineForClassFields" on, or rename the field.');
}

/** In `namespace.f()`, the `this` of `f` is the namespace, another object or nothing, depending on the format. */
export function changedReceiver(unit: Unit, callee: TS.Expression): Expr | undefined {
  const target = unit.purpose === "proof" && isAccess(callee) ? unit.project.names.resolve(callee) : undefined;
  if (target?.kind !== "declared") return undefined;
  const { declaration } = target;
  const fn =
    ts.isVariableDeclaration(declaration) && declaration.initializer ? unwrap(declaration.initializer) : declaration;
  const isOwnThis = (node: TS.Node): boolean =>
    node.kind === ts.SyntaxKind.ThisKeyword &&
    ts.findAncestor(
      node,
      (outer) => ts.isClassElement(outer) || (ts.isFunctionLike(outer) && !ts.isArrowFunction(outer)),
    ) === fn;
  if (!(ts.isFunctionDeclaration(fn) || ts.isFunctionExpression(fn)) || !contains(fn, isOwnThis)) return undefined;
  return unit.refuse(callee, "a function that uses `this`, called on a namespace", "Name what it needs instead.");
}

/** For the index: `module.exports`, through which a file can replace what it exports by name. */
export function isOwnExports(unit: Unit, node: TS.Expression): boolean {
  if (unit.purpose !== "index" || !isAccess(node)) return false;
  const [owner, key] = [
    unwrap(node.expression),
    ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression,
  ];
  const isNamed = ts.isIdentifier(owner) && owner.text === "module" && "text" in key && key.text === "exports";
  return isNamed && !isCommonJs(unit.file) && unit.project.names.resolve(owner)?.kind !== "declared";
}
