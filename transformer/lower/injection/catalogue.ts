// The classes, object literals and adopted clients of the program that fit a type. These are the candidates for a
// place that a container, or code outside the program, fills. One that is missed is refused at the door.
import type * as TS from "typescript";
import { isTestFile } from "../../files.js";
import { get, literal } from "../../ir/build.js";
import type { Expr } from "../../ir/nodes.js";
import { memoised } from "../../memoised.js";
import type { Analysis } from "../../points-to/analysis.js";
import { spanOf, type Thing } from "../../points-to/graph.js";
import { ts } from "../../typescript.js";
import { lineageOf, parentOf } from "../classes.js";
import { newUnit } from "../grammar.js";
import type { Project } from "../project.js";
import * as syntax from "../syntax.js";
import { type Adopted, adoptedClients } from "./adopted.js";
import { classOfType, holdsCode, isObject, isPublic } from "./code-types.js";
import { isFake, isMarkable, markableAt } from "./sources.js";

/** How far into an adopted client a part of it, such as `prisma.user`, is looked for. */
const MAX_CLIENT_DEPTH = 2;

export class Catalogue {
  private readonly checker: TS.TypeChecker;
  private files?: TS.SourceFile[];
  private concrete?: TS.ClassLikeDeclaration[];

  constructor(
    private readonly project: Project,
    private readonly index: () => Analysis,
  ) {
    this.checker = project.checker;
  }

  private sources(): TS.SourceFile[] {
    const { project } = this;
    const isOwn = (file: TS.SourceFile): boolean =>
      // What a test declares gets to a container only as a `fake`.
      isMarkable(project, file) && !isTestFile(project.files.key(file));
    return (this.files ??= project.program.getSourceFiles().filter(isOwn));
  }

  /** The classes whose instances may be of `type`. */
  readonly classes = memoised((type: TS.Type): TS.ClassLikeDeclaration[] => {
    this.concrete ??= this.sources()
      .flatMap(topLevelClasses)
      .filter((node) => !syntax.hasModifier(node, ts.SyntaxKind.AbstractKeyword));
    return this.concrete.filter((node) => {
      const own = this.instanceType(node);
      if (this.descends(own, type.getSymbol()))
        return node.typeParameters !== undefined || this.checker.isTypeAssignableTo(own, type);
      return this.fits(type, this.publicNames(own), () => own) && this.isOfferedAs(type, node);
    });
  });

  /** What the object literals of `type` make. */
  readonly records = memoised((type: TS.Type): Thing[] => {
    return this.index().records.filter((thing) => {
      let node: TS.Node | undefined;
      const own = (): TS.Type | undefined => {
        node = markableAt(this.project, spanOf(thing), ts.isObjectLiteralExpression);
        return node && this.sources().includes(node.getSourceFile()) ? this.checker.getTypeAtLocation(node) : undefined;
      };
      return this.fits(type, thing.filled, own) && !isFaked(this.project, node!) && this.isOfferedAs(type, node!);
    });
  });

  extendsLibrary(node: TS.ClassLikeDeclaration): boolean {
    const eldest = lineageOf(this.project, node).at(-1)!;
    return parentOf(eldest) !== undefined || !isMarkable(this.project, eldest.getSourceFile());
  }

  readonly instanceType = memoised((node: TS.ClassLikeDeclaration): TS.Type =>
    this.checker.getDeclaredTypeOfSymbol(this.checker.getTypeAtLocation(node).symbol),
  );

  private readonly publicNames = memoised(
    (type: TS.Type) => new Set(type.getProperties().flatMap((each) => (isPublic(each) ? [each.name] : []))),
  );

  /** Whether something that has these `members`, and is of the type that `own` gives, can stand for `type`. */
  private fits(type: TS.Type, members: Pick<Set<string>, "has">, own: () => TS.Type | undefined): boolean {
    const { required, code } = this.membersOf(type);
    const has = (name: string): boolean => members.has(name);
    if (!code.some(has) || !required.every(has)) return false;
    const found = own();
    if (!found) return false;
    // A literal may have more members than the type, or fewer of the private ones if it is cast.
    return type
      .getProperties()
      .filter(isPublic)
      .every((property) => {
        const given = found.getProperty(property.name);
        return (
          !given ||
          this.checker.isTypeAssignableTo(this.checker.getTypeOfSymbol(given), this.checker.getTypeOfSymbol(property))
        );
      });
  }

  private readonly membersOf = memoised((type: TS.Type) => {
    const members = type.getProperties().filter(isPublic);
    const code = members.filter((each) => holdsCode(this.project, this.checker.getTypeOfSymbol(each)));
    const required = classOfType(type) ? [] : members.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional));
    return { required: required.map(({ name }) => name), code: code.map(({ name }) => name) };
  });

  /** Whether a class extends or implements `ancestor`, directly or not. */
  private descends(type: TS.Type, ancestor: TS.Symbol | undefined): boolean {
    return ancestor !== undefined && this.ancestors(type).has(ancestor);
  }

  private readonly ancestors = memoised((type: TS.Type): Set<TS.Symbol> => {
    const symbols = new Set([type.symbol]);
    for (const symbol of symbols) {
      const clauses =
        symbol?.declarations?.flatMap((node) => [...((node as TS.ClassDeclaration).heritageClauses ?? [])]) ?? [];
      for (const parent of clauses.flatMap(({ types }) => [...types]))
        symbols.add(this.checker.getTypeAtLocation(parent).symbol);
    }
    return symbols;
  });

  /** Containers go by a class's name, so a look-alike counts only where it is registered beside that name. */
  private isOfferedAs(type: TS.Type, candidate: TS.Node): boolean {
    const token = classOfType(type);
    return !token || this.registrations(token).some((node) => node === candidate || this.names(node, candidate));
  }

  private names(node: TS.Node, declaration: TS.Node): boolean {
    if (!ts.isIdentifier(node) || !ts.isClassLike(declaration) || node.text !== syntax.assignedName(declaration))
      return false;
    return this.checker.getTypeAtLocation(node).getSymbol()?.valueDeclaration === declaration;
  }

  /** The nodes of the object literals and calls that mention the class as a value, and of the constants that they name. */
  private readonly registrations = memoised((token: TS.ClassLikeDeclaration): TS.Node[] => {
    const roots = new Set<TS.Node>();
    for (const file of this.sources().filter(({ text }) => text.includes(syntax.assignedName(token)))) {
      syntax.walk(file, (node) => {
        if (syntax.isTypeOnly(node) || ts.isImportDeclaration(node)) return false;
        const isGiven = ts.isPropertyAssignment(node.parent ?? node) || ts.isCallExpression(node.parent ?? node);
        if (isGiven && this.names(node, token)) roots.add(ts.findAncestor(node, isRegistration) ?? node);
        return true;
      });
    }
    const nodes: TS.Node[] = [];
    for (const root of roots) {
      syntax.walk(root, (node) => {
        nodes.push(node);
        const target = ts.isIdentifier(node) && syntax.isReference(node) ? this.project.names.resolve(node) : undefined;
        if (target?.kind === "declared" && ts.isVariableDeclaration(target.declaration)) roots.add(target.declaration);
      });
    }
    return nodes;
  });

  /** The adopted clients, or the parts of them, that are of `type`. */
  readonly clients = memoised((type: TS.Type): Expr[] => {
    const { checker } = this;
    const search = (value: Expr, own: TS.Type, depth: number): Expr[] => {
      // A class of the program may extend the client's, only to add hooks for its framework.
      if (checker.isTypeAssignableTo(own, type) || (depth === 0 && this.descends(type, own.getSymbol())))
        return [value];
      return (depth < MAX_CLIENT_DEPTH ? own.getProperties().filter(isPublic) : []).flatMap((property) => {
        const part = checker.getTypeOfSymbol(property);
        const span = (value as Expr & { kind: "global" }).span;
        return isObject(part) && part.getCallSignatures().length === 0
          ? search(get(value, literal(property.name), span), part, depth + 1)
          : [];
      });
    };
    return holdsCode(this.project, type)
      ? adoptedClients(this.project).flatMap((client) => search(valueOf(this.project, client), client.type, 0))
      : [];
  });
}

/** The outermost call of a chain, or else the object literal, that a node is given to. */
function isRegistration(node: TS.Node): boolean {
  return (
    ts.isObjectLiteralExpression(node) || (ts.isCallExpression(node) && !ts.isPropertyAccessExpression(node.parent))
  );
}

function topLevelClasses({ statements }: TS.SourceFile | TS.ModuleBlock): TS.ClassLikeDeclaration[] {
  return statements.flatMap((node): TS.ClassLikeDeclaration[] => {
    if (syntax.hasModifier(node, ts.SyntaxKind.DeclareKeyword)) return [];
    if (ts.isClassDeclaration(node)) return [node];
    if (ts.isModuleDeclaration(node) && node.body && ts.isModuleBlock(node.body)) return topLevelClasses(node.body);
    const values = ts.isVariableStatement(node)
      ? node.declarationList.declarations.map(({ initializer }) => initializer)
      : [];
    return values.flatMap((value) => (value ? [syntax.unwrap(value)] : [])).filter(ts.isClassExpression);
  });
}

const isFaked = (project: Project, node: TS.Node): boolean => isFake(project, syntax.wrapped(node).parent);

function valueOf(project: Project, { declaration, call }: Adopted): Expr {
  const isWhole = syntax.unwrap(declaration.initializer!) === call;
  const span = project.files.span(declaration.name);
  return isWhole ? { kind: "global", id: project.idOf(declaration), span } : newUnit(project, call, "proof").expr(call);
}
