// What a function uses of other packages, itself or through the project's code. It goes by names and types, and only
// guides a person: the prover decides what is really reached.
import { isBuiltin } from "node:module";
import path from "node:path";
import type * as TS from "typescript";
import { installedPackage } from "../files.js";
import { importSpecifiers } from "../internals.js";
import type { Project } from "../lower/project.js";
import { isSummarised } from "../lower/summaries/libraries.js";
import {
  hasBody,
  isReference,
  isTopLevel,
  isTypeOnly,
  rootDeclaration,
  unwrap,
  walk,
  wrapped,
} from "../lower/syntax.js";
import { memoised } from "../memoised.js";
import { splitSpecifier } from "../models/format.js";
import { reachable } from "../reachable.js";
import { ts } from "../typescript.js";

/** A variable or a field that holds a package's object; or the import of a package's own export. */
export type Holder = TS.Declaration & { name: TS.Identifier };

export interface Use {
  /** A package, a module of Node, or `fetch`. */
  source: string;
  holder?: Holder;
  /** The properties that lead from the holder to what is used. */
  path: string[];
  call?: TS.CallExpression;
  /** Why the prover can read it already. */
  settled?: "modelled" | "effectFree" | "summarised" | "trusted";
}

/** The modules of Node that can act, and the bundled layer for each that has one. */
export const ACTING_MODULES: Record<string, string | undefined> = {
  ...{ fs: "fs", http: "http", https: "http", child_process: "process" },
  ...Object.fromEntries("net tls dgram dns http2 cluster worker_threads sqlite".split(" ").map((name) => [name])),
};

export const nodeModuleOf = (specifier: string): string => specifier.replace(/^node:|\/.*/g, "");

export class Uses {
  /** What one declaration uses, and the other declarations that it leads to. */
  private readonly direct = memoised((declaration: TS.Node) => this.read(declaration));
  private readonly ownFiles: TS.SourceFile[];
  /** The packages that a trusted layer imports, and so has dealt with. */
  private readonly wrapped: Set<string | undefined>;

  constructor(private readonly project: Project) {
    const { program, options } = project;
    this.ownFiles = program.getSourceFiles().filter((file) => this.isOwn(file));
    const layers = this.ownFiles.filter(({ fileName }) => options.trusted(fileName));
    this.wrapped = new Set(layers.flatMap(importSpecifiers).map(({ text }) => splitSpecifier(text)?.name));
  }

  of(start: TS.Node): Use[] {
    const reached = reachable([start], (declaration) => this.direct(declaration).leadsTo);
    return [...reached].flatMap((declaration) => this.direct(declaration).uses);
  }

  private isOwn(file: TS.SourceFile): boolean {
    return !file.isDeclarationFile && !file.fileName.includes("/node_modules/");
  }

  private read(root: TS.Node): { uses: Use[]; leadsTo: TS.Node[] } {
    const found = { uses: [] as Use[], leadsTo: [] as TS.Node[] };
    walk(root, (node) => {
      if (isTypeOnly(node) || ts.isDecorator(node)) return false;
      // Naming a class runs none of its methods.
      if (ts.isClassLike(root) && node.parent === root && hasBody(node) && !ts.isConstructorDeclaration(node))
        return false;
      if (!ts.isPropertyAccessExpression(node) && !(ts.isIdentifier(node) && isReference(node))) return true;
      const declarations = this.declarationsOf(node).filter((each) => this.isFollowed(each));
      const use = this.imported(node) ?? this.held(node, declarations[0]);
      if (use) found.uses.push(use);
      // How a package's object is made is not part of a run.
      else found.leadsTo.push(...declarations.flatMap((each) => [each, ...this.implementationsOf(each)]));
      return true;
    });
    return found;
  }

  private symbolAt(node: TS.Node): TS.Symbol | undefined {
    const { checker } = this.project;
    const isShorthand = ts.isShorthandPropertyAssignment(node.parent) && node.parent.name === node;
    return isShorthand ? checker.getShorthandAssignmentValueSymbol(node.parent) : checker.getSymbolAtLocation(node);
  }

  private declarationsOf(node: TS.Node): TS.Declaration[] {
    const symbol = this.symbolAt(node);
    const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
    return (isAlias ? this.project.checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
  }

  private isFollowed(declaration: TS.Declaration): boolean {
    const file = declaration.getSourceFile();
    const { trusted, effectFree } = this.project.options;
    return this.isOwn(file) && declaration !== file && !trusted(file.fileName) && !effectFree(file.fileName);
  }

  /** The methods of the same name, in each class that fits the type which declares this one. */
  private implementationsOf(member: TS.Declaration): TS.Node[] {
    if (!ts.isMethodSignature(member) && !ts.isMethodDeclaration(member) && !ts.isPropertySignature(member)) return [];
    const { checker } = this.project;
    const owner = checker.getTypeAtLocation(member.parent);
    return this.ownFiles
      .flatMap(({ statements }) => statements.filter(ts.isClassDeclaration))
      .flatMap((each) =>
        each.members.filter((other) => hasBody(other) && other.name?.getText() === member.name.getText()),
      )
      .filter((other) => checker.isTypeAssignableTo(checker.getTypeAtLocation(other.parent), owner));
  }

  /** A name that is imported from a package, or the global `fetch`. */
  private imported(node: TS.Expression): Use | undefined {
    if (!ts.isIdentifier(node)) return undefined;
    const { checker, names } = this.project;
    const { end, ...chain } = chainFrom(node);
    const own = names.resolve(node);
    if (own?.kind === "builtin" && own.name === "fetch") return { source: "fetch", ...chain };
    for (
      let symbol = this.symbolAt(node);
      symbol?.declarations?.[0];
      symbol = checker.getImmediateAliasedSymbol(symbol)
    ) {
      const holder = symbol.declarations[0] as Holder;
      const specifier = specifierOf(holder);
      if (specifier !== undefined && isBuiltin(specifier))
        return nodeModuleOf(specifier) in ACTING_MODULES
          ? { source: `node:${nodeModuleOf(specifier)}`, ...chain }
          : undefined;
      const source = specifier && splitSpecifier(specifier)?.name;
      // A bare specifier may be one of the project's `paths`.
      const isPackage =
        source && source !== "ts-surety" && installedPackage(source, path.dirname(holder.getSourceFile().fileName));
      if (isPackage) return this.judged({ source, holder, ...chain }, names.resolve(end) ?? own, specifier);
      if (!(symbol.flags & ts.SymbolFlags.Alias)) break;
    }
    return undefined;
  }

  /** A call of a method of a package's object, which a top-level variable or a field holds. */
  private held(node: TS.Expression, declaration: TS.Declaration | undefined): Use | undefined {
    if (!declaration || !isHolder(declaration)) return undefined;
    const { end: _, ...chain } = chainFrom(node);
    const source = chain.call && this.makerOf(declaration);
    if (!source) return undefined;
    return { source, holder: declaration, ...chain, settled: this.settledBy(source, source, declaration) };
  }

  /** The package that declares the holder's type, or whose export makes its value. */
  private makerOf(holder: Holder): string | undefined {
    const { checker, files } = this.project;
    let maker: string | undefined;
    const written = holder as Holder & { type?: TS.Node; initializer?: TS.Node };
    walk(written.type ?? written.initializer ?? holder.name, (node) => {
      const isMaking = ts.isNewExpression(node) || ts.isCallExpression(node);
      let name: TS.Node | undefined = isMaking
        ? node.expression
        : ts.isTypeReferenceNode(node)
          ? node.typeName
          : undefined;
      while (name && (ts.isPropertyAccessExpression(name) || ts.isQualifiedName(name)))
        name = ts.isQualifiedName(name) ? name.left : name.expression;
      const declared = name && this.symbolAt(name)?.declarations?.[0];
      const specifier = declared && specifierOf(declared);
      const source = specifier && !isBuiltin(specifier) ? splitSpecifier(specifier)?.name : undefined;
      if (source && installedPackage(source, path.dirname(holder.getSourceFile().fileName))) maker ??= source;
      return (
        !name && !ts.isFunctionLike(node) && !ts.isObjectLiteralExpression(node) && !ts.isArrayLiteralExpression(node)
      );
    });
    if (maker) return maker === "ts-surety" ? undefined : maker;
    const type = checker.getNonNullableType(checker.getTypeAtLocation(holder.name));
    const file = [type, ...(type.getBaseTypes() ?? [])]
      .map((each) => each.getSymbol()?.declarations?.[0]?.getSourceFile())
      .find((each) => each?.fileName.includes("/node_modules/") && files.role(each) === "other");
    return (
      file &&
      files.packageOf(file.fileName)?.name.replace(/^@types\/(.*)/, (_, name: string) => name.replace(/(.*)__/, "@$1/"))
    );
  }

  private judged(use: Use, target: ReturnType<Project["names"]["resolve"]>, specifier: string): Use {
    if (target?.kind === "modelled") return { ...use, settled: "modelled" };
    if (target?.kind === "unread") return { ...use, settled: "effectFree" };
    if (target?.kind === "library" && isSummarised(target.file)) return { ...use, settled: "summarised" };
    const settled = this.settledBy(use.source, specifier, use.holder!);
    // An export that a model leaves out is still to be dealt with, and so is one that a layer wraps.
    const isOpen = settled === "trusted" || (settled === "modelled" && target?.kind === "unsupported");
    return isOpen ? use : { ...use, settled };
  }

  private settledBy(source: string, specifier: string, holder: Holder): Use["settled"] {
    const { fileName } = holder.getSourceFile();
    const { models, options } = this.project;
    if (models.module(specifier, fileName)?.kind === "modelled") return "modelled";
    const folder = installedPackage(source, path.dirname(fileName));
    if (folder && options.effectFree(path.join(folder, "package.json"))) return "effectFree";
    return this.wrapped.has(source) && !ts.isVariableDeclaration(holder) ? "trusted" : undefined;
  }
}

function isHolder(node: TS.Declaration): node is Holder {
  const { name } = node as TS.NamedDeclaration;
  if (!name || !ts.isIdentifier(name)) return false;
  if (ts.isVariableDeclaration(node)) return isTopLevel(node);
  return (
    ts.isPropertyDeclaration(node) ||
    ts.isPropertySignature(node) ||
    ts.isParameterPropertyDeclaration(node, node.parent)
  );
}

/** The properties that are read from `node` one after another, and the call of the last, if there is one. */
function chainFrom(node: TS.Expression): Pick<Use, "path" | "call"> & { end: TS.Expression } {
  const path: string[] = [];
  let end = node;
  for (let next = wrapped(end).parent; ts.isPropertyAccessExpression(next); next = wrapped(end).parent) {
    path.push(next.name.text);
    end = next;
  }
  const { parent } = wrapped(end);
  return { path, end, call: ts.isCallExpression(parent) && unwrap(parent.expression) === end ? parent : undefined };
}

/** The module that a declaration imports from, or that it calls `require` for. */
export function specifierOf(declaration: TS.Node): string | undefined {
  const textOf = (node?: TS.Node): string | undefined => (node && ts.isStringLiteralLike(node) ? node.text : undefined);
  const root = rootDeclaration(declaration);
  if (ts.isVariableDeclaration(root)) {
    const value = root.initializer && unwrap(root.initializer);
    const isRequire = value && ts.isCallExpression(value) && value.expression.getText() === "require";
    return isRequire ? textOf(value.arguments[0]) : undefined;
  }
  if (ts.isImportEqualsDeclaration(root) && ts.isExternalModuleReference(root.moduleReference))
    return textOf(root.moduleReference.expression);
  const statement = ts.findAncestor(root, (node) => ts.isImportDeclaration(node) || ts.isExportDeclaration(node));
  return textOf(statement?.moduleSpecifier);
}
