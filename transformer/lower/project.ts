// What every part of the front end shares: the checker, names, and the ids given out so far.
import type * as TS from "typescript";
import { UNDEFINED, builtin, get, literal } from "../ir/build.js";
import type { Expr, GlobalId, Span } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { Files } from "./files.js";
import { Models } from "./models/in-use.js";
import { Resolution } from "./modules/resolution.js";
import { Names, type Target } from "./names.js";
import type { LowerOptions } from "./options.js";
import { assignedName, boundNames, isTopLevel, privateMember, unwrap, wrapped } from "./syntax.js";

/** The syntax that a global is lowered from. */
export type Origin =
  | { kind: "declared"; declaration: TS.Node }
  /** The variables of a destructuring declaration, as one object. */
  | { kind: "pattern"; declaration: TS.VariableDeclaration }
  | {
      kind: "field";
      declaration: TS.PropertyDeclaration | TS.ParameterDeclaration;
      staticOf?: { owner: GlobalId; key: Expr };
    }
  | { kind: "module" | "json" | "policies"; declaration: TS.SourceFile };

/** A parameter of an entry, or a property at any depth of one, whose type is code. */
export interface ParameterPlace {
  symbol: TS.Symbol;
  type: TS.Type;
  /** The type that it is a property of. */
  holder?: TS.Type;
  /** For code inside an object of a library: the entry of `effectFree` that names it. */
  unread?: string;
  /** The entry's function. */
  entry: TS.Node;
}

/** Finds what a .d.ts declares in the summary beside it. */
export interface Library {
  /** Without a `symbol`, the module itself. */
  valueOf(file: TS.SourceFile, symbol: TS.Symbol | undefined, span: Span): Expr;
}

export class Project {
  readonly checker: TS.TypeChecker;
  readonly files: Files;
  readonly names: Names;
  readonly resolution: Resolution;
  readonly models: Models;
  readonly origins = new Map<GlobalId, Origin>();
  /** The files that hold an entry. */
  readonly entryFiles = new Set<TS.SourceFile>();
  /** The ids of the fields that each class declares. */
  readonly fieldsOf = new Map<GlobalId, GlobalId[]>();
  /** The parts of entries' parameters that may be injected. */
  readonly parameterPlaces = new Map<GlobalId, ParameterPlace>();
  readonly library: Library;

  constructor(
    readonly program: TS.Program,
    readonly options: LowerOptions,
    makeLibrary: (project: Project) => Library,
  ) {
    this.library = makeLibrary(this);
    this.checker = program.getTypeChecker();
    this.files = new Files(program, options.root);
    this.models = new Models(options);
    this.resolution = new Resolution(this);
    this.names = new Names(this.checker, this.files, options, this.models, this.resolution);
  }

  /** A class expression that is the whole initialiser of a variable has that variable's id. */
  idOf(declaration: TS.Node): GlobalId {
    const holder = ts.isClassExpression(declaration) && wrapped(declaration).parent;
    if (holder && ts.isVariableDeclaration(holder) && ts.isIdentifier(holder.name)) return this.idOf(holder);
    const id = `${this.files.key(declaration.getSourceFile())}#${qualifiedName(declaration)}`;
    return this.register(id, { kind: "declared", declaration });
  }

  patternId(declaration: TS.VariableDeclaration): GlobalId {
    const file = this.files.key(declaration.getSourceFile());
    const [first] = boundNames(declaration.name);
    const name = first ? qualifiedName(first.parent) : declaration.getStart();
    return this.register(`${file}#${name}::@pattern`, { kind: "pattern", declaration });
  }

  fileGlobal(kind: "module" | "json" | "policies", file: TS.SourceFile): GlobalId {
    return this.register(`${this.files.key(file)}#@${kind}`, { kind, declaration: file });
  }

  register(id: GlobalId, origin: Origin): GlobalId {
    if (!this.origins.has(id)) this.origins.set(id, origin);
    return id;
  }

  /** The value of anything but a local variable, as seen from `from`. */
  valueOf(target: Target, from: TS.SourceFile, span: Span): Expr {
    switch (target.kind) {
      case "declared":
      case "library": {
        const file = target.kind === "library" ? target.file : target.declaration.getSourceFile();
        const source = file === from ? undefined : this.options.effectFree(file.fileName);
        if (source !== undefined) return { kind: "unread", source, span };
        if (target.kind === "library") return this.library.valueOf(file, target.symbol, span);
        return { kind: "global", id: this.idOf(target.declaration), span };
      }
      case "module": {
        const source = target.file.isDeclarationFile ? this.options.effectFree(target.file.fileName) : undefined;
        if (source !== undefined) return { kind: "unread", source, span };
        const isBuilt = target.file.isDeclarationFile || this.files.role(target.file) !== "other";
        if (isBuilt) return this.library.valueOf(target.file, undefined, span);
        return { kind: "global", id: this.fileGlobal("module", target.file), span };
      }
      case "json": {
        const value: Expr = { kind: "global", id: this.fileGlobal("json", target.file), span };
        return target.property === undefined ? value : get(value, literal(target.property), span);
      }
      case "builtin":
        return target.name === "undefined" ? UNDEFINED : builtin(target.name, span);
      case "api":
        return { kind: "api", name: target.name, trusted: this.options.trusted(from.fileName), span };
      case "modelled":
        return this.models.valueOf(target, span);
      case "intrinsic":
        return { kind: "intrinsic", name: target.name };
      case "unread":
      case "unsupported":
        return { ...target, span };
    }
  }

  privateKey(name: TS.PrivateIdentifier): Expr {
    return this.privateKeyIn(privateMember(name)?.parent ?? name, name.text);
  }

  privateKeyIn(owner: TS.Node, name: string): Expr {
    return { kind: "private", id: `${name} ${this.files.key(owner.getSourceFile())}#${qualifiedName(owner)}` };
  }
}

/** The class that a declaration makes, if that is all it does. */
export function classOf(declaration: TS.Node): TS.ClassLikeDeclaration | undefined {
  if (ts.isClassLike(declaration)) return declaration;
  const value = ts.isVariableDeclaration(declaration) && declaration.initializer && unwrap(declaration.initializer);
  return value && ts.isClassExpression(value) ? value : undefined;
}

function qualifiedName(declaration: TS.Node): string {
  const name = assignedName(declaration) || "default";
  if (!isTopLevel(declaration)) return `${name}@${declaration.getStart()}`;
  const namespace = ts.findAncestor(declaration.parent, ts.isModuleDeclaration);
  if (!namespace) return name;
  // Two bodies of one namespace may each keep a private variable of the same name.
  const isExported = ts.getCombinedModifierFlags(declaration as TS.Declaration) & ts.ModifierFlags.Export;
  const suffix = isExported || ts.isModuleDeclaration(declaration.parent) ? "" : `@${namespace.getStart()}`;
  return `${qualifiedName(namespace)}.${name}${suffix}`;
}
