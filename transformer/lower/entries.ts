// Ties each use of `guarantee` and `guaranteed` to one entry. A use that cannot be tied is a malformed
// entry of its own, so none is dropped.
import type * as TS from "typescript";
import { ANY_ARGUMENTS } from "../../runtime/data-type.js";
import { UNDEFINED } from "../ir/build.js";
import { receiverId } from "../ir/ids.js";
import type { Span } from "../ir/nodes.js";
import type { Entry } from "../ir/program.js";
import { ts } from "../typescript.js";
import { refuseDecorator, wrappingDecorators } from "./decorators.js";
import { lowerFn } from "./functions.js";
import { newUnit } from "./grammar.js";
import { faultIn, guaranteeOf } from "./guarantees.js";
import { injectedParameters } from "./injection/parameters.js";
import { visibleAt } from "./injection/sources.js";
import type { Project } from "./project.js";
import * as syntax from "./syntax.js";
import { type Use, findUses } from "./uses.js";

export interface FoundEntry {
  entry: Entry;
  sourceFile: TS.SourceFile;
  /** The `guaranteed(...)` call, or the `guarantee(...)` decorator calls. */
  calls: TS.CallExpression[];
}

const AS_FUNCTION = "Write `guaranteed([contract(...)], () => { ... })`.";
const AS_DECORATOR = "Write `@guarantee(contract(...))` directly above a method.";

export function findEntries(project: Project): FoundEntry[] {
  const decorated = new Set<TS.Node>();
  const uses = findUses(project);
  for (const { node } of uses) project.entryFiles.add(node.getSourceFile());
  return uses.flatMap((use) => {
    const callee = syntax.wrapped(use.node);
    const call = ts.isCallExpression(callee.parent) && callee.parent.expression === callee ? callee.parent : undefined;
    const problem = misuse(use, call);
    if (problem || !call) return [malformed(project, call ?? use.node, [], problem!)];
    if (use.of === "guaranteed") return [functionEntry(project, call)];
    const member = syntax.wrapped(call).parent.parent;
    if (decorated.has(member)) return [];
    decorated.add(member);
    return [methodEntry(project, member)];
  });
}

function misuse({ node, of }: Use, call: TS.CallExpression | undefined): string | undefined {
  if (of === "namespace") {
    return "A module that exports `guaranteed` is used as a value here, so the guarantees made through it cannot be found. Import `guaranteed` or `guarantee` by name, and call it directly.";
  }
  const fix = of === "guaranteed" ? AS_FUNCTION : AS_DECORATOR;
  const isDecorator = ts.isDecorator(syntax.wrapped(call ?? node).parent);
  if (!call && isDecorator && of === "guarantee") return `\`@guarantee\` is not called, so it states nothing. ${fix}`;
  if (!call) return `\`${of}\` is used as a value here, so its guarantees cannot be tied to one entry. ${fix}`;
  if (of === "guarantee" && !isDecorator) return `\`guarantee(...)\` is not used as a decorator here. ${fix}`;
  if (of === "guaranteed" && isDecorator) return `\`guaranteed\` is not a decorator. ${AS_DECORATOR}`;
  if (of === "guaranteed" && ts.isElementAccessExpression(node))
    return `\`guaranteed\` is reached by a computed name. ${fix}`;
  return undefined;
}

function functionEntry(project: Project, call: TS.CallExpression): FoundEntry {
  const [first, target] = call.arguments;
  const reject = (message: string, at?: TS.Node): FoundEntry => malformed(project, call, [call], message, at);
  if (!first || !target || call.arguments.length > 2 || call.arguments.some(ts.isSpreadElement)) {
    return reject(`\`guaranteed\` takes a list of contracts and a function, both written out. ${AS_FUNCTION}`);
  }
  const list = syntax.unwrap(first);
  const fault = faultIn(list);
  if (fault) return reject(fault, list);
  if (!ts.isArrayLiteralExpression(list) && !ts.isArrowFunction(list) && !project.names.resolve(list)) {
    return reject("The list of contracts is computed. Write it as an array literal: `[contract(...)]`.", list);
  }
  const contracts = ts.isArrayLiteralExpression(list) ? list.elements : [list];
  const inList = contracts.find((each) => each !== list && ts.isFunctionLike(syntax.unwrap(each)));
  if (inList) return reject(IN_A_LIST, inList);
  if (contracts.length === 0) return reject(EMPTY, list);
  const takes = parameters(project, implementation(project, target));
  const entry: Entry = {
    ...identify(project, call),
    guarantees: contracts.map((contract) => guaranteeOf(project, contract, takes)),
    callee: newUnit(project, call, "proof").expr(target),
    sees: visibleAt(project, call),
    ...takes,
  };
  return { entry, sourceFile: call.getSourceFile(), calls: [call] };
}

const IN_A_LIST =
  "A function in the list promises nothing. State a contract from a trusted layer. For guarantees that depend on the arguments, write `guaranteed((order) => [contract(order.total)], ...)`.";
const EMPTY = "No contract is stated. State at least one; `unconstrained(effect)` promises nothing about an effect.";

function methodEntry(project: Project, member: TS.Node): FoundEntry {
  const decorators = (member as TS.HasDecorators).modifiers?.filter(ts.isDecorator) ?? [];
  const calls = decorators.flatMap((decorator) => project.names.guaranteeCall(decorator) ?? []);
  if (!ts.isMethodDeclaration(member) || !syntax.hasBody(member) || !ts.isClassLike(member.parent)) {
    return malformed(project, member, calls, misplaced(member), calls[0]);
  }
  const empty = calls.find((call) => call.arguments.length === 0);
  if (empty) return malformed(project, member, calls, EMPTY, empty);
  const contracts = calls.flatMap((call) => [...call.arguments]);
  const faulty = contracts.find(faultIn);
  if (faulty) return malformed(project, member, calls, faultIn(faulty)!, faulty);

  const unit = newUnit(project, member, "proof");
  const owner = project.idOf(member.parent);
  const isStatic = syntax.isStatic(member);
  const fn = lowerFn(unit, member, {
    value: () => ({ kind: "global", id: owner, span: unit.span(member.name) }),
    isStatic,
  });
  const beneath = wrappingDecorators(project, member).find((decorator) => decorator.pos > calls[0]!.pos);
  // A method that never mentions `this` does not depend on what the rest of its class does.
  const self = fn.self && receiverId(owner, isStatic);
  const takes = parameters(project, member);
  const entry: Entry = {
    ...identify(project, member),
    guarantees: contracts.map((contract) => guaranteeOf(project, contract, takes)),
    callee: beneath ? refuseDecorator(unit, beneath, "Or put `@guarantee` below it.") : { kind: "function", fn },
    ...(self && { receiver: { kind: "global", id: self, span: unit.span(member.name) } }),
    sees: visibleAt(project, member.parent, self),
    ...takes,
  };
  return { entry, sourceFile: member.getSourceFile(), calls };
}

function misplaced(node: TS.Node): string {
  if (ts.isClassLike(node)) return "`@guarantee` is on a class, which has no one entry. Put it on each method.";
  if (ts.isAccessor(node) || ts.isAutoAccessorPropertyDeclaration(node)) {
    return "`@guarantee` is on an accessor. Make it a method.";
  }
  if (ts.isPropertyDeclaration(node)) {
    return "`@guarantee` is on a field, whose value can be replaced. Make it a method, or initialise the field with `guaranteed([...], fn)`.";
  }
  return `\`@guarantee\` is not on a method with a body. ${AS_DECORATOR}`;
}

function malformed(
  project: Project,
  node: TS.Node,
  calls: TS.CallExpression[],
  message: string,
  at = node,
): FoundEntry {
  const entry: Entry = {
    ...identify(project, node),
    guarantees: [],
    callee: UNDEFINED,
    sees: [],
    params: { kind: "tuple", elements: [], required: 0 },
    paramNames: [],
    malformed: { message, span: project.files.span(at) },
  };
  return { entry, sourceFile: node.getSourceFile(), calls };
}

function identify(project: Project, node: TS.Node): { name: string; span: Span } {
  const holder = ts.isExpression(node) ? syntax.wrapped(node).parent : node;
  const passed = ts.isCallExpression(node) && node.arguments[1] && syntax.unwrap(node.arguments[1]);
  const inner =
    passed && (ts.isIdentifier(passed) ? passed : ts.isFunctionExpression(passed) ? passed.name : undefined);
  const name = (ts.isPropertyAccessExpression(holder) ? undefined : (holder as TS.NamedDeclaration).name) ?? inner;
  if (!name || ts.isExportAssignment(holder)) {
    return { name: ts.isExportAssignment(holder) ? "default" : "(anonymous)", span: project.files.span(node) };
  }
  const isMember = ts.isClassElement(holder) || ts.isPropertyAssignment(holder);
  const owner = isMember ? syntax.assignedName(holder.parent) : "";
  const own = "text" in name ? name.text : name.getText();
  return { name: owner ? `${owner}.${own}` : own, span: project.files.span(name) };
}

/** The function that `node` is, through casts, constants and overloads; or else the innermost expression. */
function implementation(project: Project, node: TS.Expression): TS.Node {
  const seen = new Set<TS.Node>();
  let current = syntax.unwrap(node);
  while (!seen.has(current)) {
    seen.add(current);
    const target = project.names.resolve(current);
    const declaration = target?.kind === "declared" ? target.declaration : undefined;
    if (declaration && syntax.hasBody(declaration)) return declaration;
    if (declaration && ts.isVariableDeclaration(declaration) && declaration.initializer) {
      current = syntax.unwrap(declaration.initializer);
    } else if (ts.isCallExpression(current) && project.names.isApi(current.expression, "guaranteed")) {
      current = syntax.unwrap(current.arguments[1] ?? current);
    }
  }
  return current;
}

function parameters(project: Project, node: TS.Node): Pick<Entry, "params" | "paramNames"> {
  const { checker } = project;
  const [signature, overload] = syntax.hasBody(node)
    ? [checker.getSignatureFromDeclaration(node)]
    : checker.getTypeAtLocation(node).getCallSignatures();
  return signature && !overload
    ? injectedParameters(project, signature, node)
    : { params: ANY_ARGUMENTS, paramNames: ["arguments"] };
}
