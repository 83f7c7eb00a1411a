// The program's own classes and functions, as the door knows them: by a mark that the emitter puts on each.
import path from "node:path";
import type * as TS from "typescript";
import { isReferencedSource } from "../../internals.js";
import { receiverId } from "../../ir/ids.js";
import type { GlobalId, Span } from "../../ir/nodes.js";
import type { Mark, Visible } from "../../ir/program.js";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";
import * as syntax from "../syntax.js";

/** Whether this build emits the file, as a module, and reads it. */
export function isMarkable({ program, files, options }: Project, file: TS.SourceFile): boolean {
  const isEmitted =
    !file.isDeclarationFile && !isReferencedSource(program, file) && !program.isSourceFileFromExternalLibrary(file);
  return isEmitted && ts.isExternalModule(file) && files.role(file) === "other" && !options.effectFree(file.fileName);
}

/** The node at a span, in a file that can be marked. */
export function markableAt<T extends TS.Node>(
  project: Project,
  span: Span | undefined,
  test: (node: TS.Node) => node is T,
): T | undefined {
  const file = span && project.program.getSourceFile(path.resolve(project.options.root, span.file));
  return file && isMarkable(project, file) ? (syntax.nodeAt(file, span, test) as T | undefined) : undefined;
}

const ordinals = new WeakMap<TS.Node, number>();

/** Names a function or a local class in a way that no comment changes. */
export function ordinalId(project: Project, node: TS.Node): string {
  if (!ordinals.has(node)) {
    let count = 0;
    syntax.walk(
      node.getSourceFile(),
      (each) =>
        void ((ts.isFunctionLike(each) || ts.isClassLike(each) || each === node) && ordinals.set(each, count++)),
    );
  }
  return `${project.files.key(node.getSourceFile())}#${syntax.assignedName(node)}@${ordinals.get(node)}`;
}

export function markOf(project: Project, node: TS.ClassLikeDeclaration | TS.SignatureDeclaration): Mark {
  const span = project.files.span(node);
  if (!ts.isClassLike(node)) return { kind: "function", id: ordinalId(project, node), span };
  const id = project.idOf(node);
  return { kind: "class", id: /@\d+$/.test(id) ? ordinalId(project, node) : id, span };
}

/** What code that is put directly inside `node` can name. `self` replaces the `this` that is there. */
export function visibleAt(project: Project, node: TS.Node, self = receiverAt(project, node)): Visible {
  const { Variable, Function, Class } = ts.SymbolFlags;
  const isNested = ts.findAncestor(node, (outer) => ts.isFunctionLike(outer) || ts.isBlock(outer)) !== undefined;
  const variables = (isNested ? project.checker.getSymbolsInScope(node, Variable | Function | Class) : [])
    .flatMap(({ valueDeclaration }) => valueDeclaration ?? [])
    .filter((each) => each.getSourceFile() === node.getSourceFile() && !syntax.isTopLevel(each))
    .map((each) => project.idOf(each));
  return [...variables, ...(self ? [self] : [])].map((id) => ({ id }));
}

function receiverAt(project: Project, node: TS.Node): GlobalId | undefined {
  const binds = (outer: TS.Node): boolean =>
    ts.isClassElement(outer) || (ts.isFunctionLike(outer) && !ts.isArrowFunction(outer));
  const member = ts.findAncestor(node, binds);
  return member && ts.isClassLike(member.parent)
    ? receiverId(project.idOf(member.parent), syntax.isStatic(member))
    : undefined;
}

/** Whether it is a call of `fake`, from `ts-surety/testing`. */
export function isFake({ checker, files }: Project, call: TS.Node): boolean {
  const declaration =
    ts.isCallExpression(call) &&
    call.expression.getText().endsWith("fake") &&
    checker.getResolvedSignature(call)?.declaration;
  return !!declaration && files.role(declaration.getSourceFile()) === "testing";
}
