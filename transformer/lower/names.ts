// What a name refers to. Sound because it follows the checker's symbols, one alias at a time, and
// never a spelling: a name that it cannot follow to source code or to a known outside is unsupported.
import { isBuiltin } from "node:module";
import path from "node:path";
import type * as TS from "typescript";
import { installedPackage } from "../files.js";
import { isCommonJs } from "../internals.js";
import { splitSpecifier } from "../models/format.js";
import { ts } from "../typescript.js";
import type { Files } from "./files.js";
import type { Modelled, Models } from "./models/in-use.js";
import type { Resolution } from "./modules/resolution.js";
import type { LowerOptions } from "./options.js";
import { stampIn } from "./summaries/format.js";
import {
  hasBody,
  isAccess,
  isAmbient,
  isConstant,
  isExported,
  isTopLevel,
  isTypeOnly,
  isVariable,
  rootDeclaration,
  unwrap,
} from "./syntax.js";

export type Target =
  /** A variable, function, class, enum or namespace in source code. */
  | { kind: "declared"; symbol: TS.Symbol; declaration: TS.Declaration }
  | { kind: "module"; symbol: TS.Symbol; file: TS.SourceFile }
  | { kind: "json"; file: TS.SourceFile; property?: string }
  /** Declared in the .d.ts of a package or of another project. */
  | { kind: "library"; symbol: TS.Symbol; file: TS.SourceFile }
  | { kind: "builtin" | "api" | "intrinsic"; name: string }
  | Modelled
  | { kind: "unread"; source: string }
  | { kind: "unsupported"; construct: string; instead: string };

const MAX_QUALIFIERS = 16;

export class Names {
  private readonly targets = new Map<TS.Symbol, Target>();
  /** Lowering `a.b.c()` asks about `a` at every link. */
  private last?: { node: TS.Identifier; target: Target };

  constructor(
    private readonly checker: TS.TypeChecker,
    private readonly files: Files,
    private readonly options: LowerOptions,
    private readonly models: Models,
    private readonly resolution: Resolution,
  ) {}

  /** Resolves `name` or `namespace.name`. Nothing if `node` is anything else, such as a property of a value. */
  resolve(node: TS.Expression, depth = 0): Target | undefined {
    node = unwrap(node);
    if (ts.isIdentifier(node)) {
      if (this.last?.node !== node) this.last = { node, target: this.identifier(node) };
      return this.last.target;
    }
    if (ts.isCallExpression(node)) return this.required(node);
    if (!isAccess(node) || depth > MAX_QUALIFIERS) return undefined;
    const key = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
    if (!(ts.isPropertyAccessExpression(node) ? ts.isIdentifier(key) : ts.isStringLiteralLike(key))) return undefined;
    const owner = this.resolve(node.expression, depth + 1);
    return owner && this.member(owner, (key as TS.Identifier).text);
  }

  isApi(node: TS.Expression, name: string): boolean {
    const target = this.resolve(node);
    return target?.kind === "api" && target.name === name;
  }

  /** The call in `@guarantee(...)`, if that is what the decorator is. */
  guaranteeCall(decorator: TS.Decorator): TS.CallExpression | undefined {
    const call = unwrap(decorator.expression);
    return ts.isCallExpression(call) && this.isApi(call.expression, "guarantee") ? call : undefined;
  }

  /** The node that stands for a variable, whichever of its declarations `name` belongs to. */
  declarationOf(name: TS.Identifier): TS.Node {
    const symbol = this.checker.getSymbolAtLocation(name);
    return (symbol && mainDeclaration(this.checker.getExportSymbolOfSymbol(symbol))) ?? name.parent;
  }

  /** The values that a module or a namespace exports, in the order of a module namespace object. */
  exportsOf(symbol: TS.Symbol): [string, Target][] {
    const isMember = (member: TS.Symbol): boolean =>
      member.flags & ts.SymbolFlags.Alias
        ? !member.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration) &&
          (this.checker.getAliasedSymbol(member).flags & (ts.SymbolFlags.Value | ts.SymbolFlags.Transient)) !== 0
        : isExportedValue(member);
    const members = this.checker.getExportsOfModule(symbol).filter(isMember);
    if (symbol.declarations?.some(ts.isSourceFile)) members.sort((a, b) => (a.name < b.name ? -1 : 1));
    return members.map((member) => [member.name, this.starred(symbol, member.name) ?? this.symbol(member)]);
  }

  module(specifier: TS.Expression): Target {
    const text = ts.isStringLiteralLike(specifier) ? specifier.text : "";
    const symbol = this.checker.getSymbolAtLocation(specifier);
    const file = symbol?.declarations?.find(ts.isSourceFile);
    const rival = file && ts.isStringLiteralLike(specifier) && this.resolution.rival(specifier, file);
    if (rival) {
      const construct = `the import "${text}", which has the types of ${this.files.span(file).file} but may load ${rival}`;
      return refuse(construct, "Make `paths`, `imports` and `exports` lead to one file, or import it by its path.");
    }
    if (isBuiltin(text) && (!file || file.isDeclarationFile)) {
      return { kind: "builtin", name: text.startsWith("node:") ? text : `node:${text}` };
    }
    // What another package passes on may have been changed by code that is not read.
    const importer = specifier.getSourceFile();
    const isRead = !importer.isDeclarationFile || stampIn(importer.text) !== undefined;
    const modelled = isRead && this.models.module(text, importer.fileName, file?.fileName);
    if (modelled) return modelled;
    if (symbol && file) return this.moduleTarget(symbol, file);
    // A package that is required, or that has no types, is no part of the program.
    const name = splitSpecifier(text)?.name;
    const folder = name && installedPackage(name, path.dirname(importer.fileName));
    const places = [symbol?.declarations?.[0]?.getSourceFile().fileName, folder && path.join(folder, "package.json")];
    const source = places.map((place) => place && this.options.effectFree(place)).find(Boolean);
    return source ? { kind: "unread", source } : noSource(`the module "${text}"`);
  }

  /** The package or the built-in module of a `require`, unless the checker has followed that itself. */
  private required({ expression, arguments: [specifier, other] }: TS.CallExpression): Target | undefined {
    if (!ts.isIdentifier(expression) || other) return undefined;
    if (!specifier || !ts.isStringLiteralLike(specifier) || !this.isRequire(this.identifier(expression)))
      return undefined;
    const target = this.module(specifier);
    return ["builtin", "modelled", "unread"].includes(target.kind) ? target : undefined;
  }

  /** Node's own, or one that an ES module has made for itself. */
  private isRequire(target: Target): boolean {
    if (target.kind !== "declared") return target.kind === "builtin" && target.name === "require";
    const { declaration } = target;
    const made = isConstant(declaration) && ts.isVariableDeclaration(declaration) && declaration.initializer;
    if (!made || !ts.isCallExpression(made) || made.arguments[0]?.getText() !== "import.meta.url") return false;
    const maker = this.resolve(made.expression);
    return maker?.kind === "builtin" && maker.name === "node:module.createRequire";
  }

  /** A top-level constant that is required is as good as imported. */
  private requiredAs(declaration: TS.Declaration): Target | undefined {
    const root = rootDeclaration(declaration);
    const value = isConstant(declaration) && isTopLevel(declaration) && (root as TS.VariableDeclaration).initializer;
    const isRequired = (node: TS.Expression): boolean =>
      ts.isPropertyAccessExpression(node) ? isRequired(unwrap(node.expression)) : ts.isCallExpression(node);
    const whole = value && isRequired(unwrap(value)) ? this.resolve(value) : undefined;
    if (!whole || !ts.isBindingElement(declaration)) return whole;
    const isPlain = declaration.parent.parent === root && ts.isObjectBindingPattern(declaration.parent);
    const name = isPlain && !declaration.initializer && !declaration.dotDotDotToken && importedName(declaration);
    return name ? this.member(whole, name) : undefined;
  }

  symbol(symbol: TS.Symbol): Target {
    let target = this.targets.get(symbol);
    if (!target) {
      this.targets.set(symbol, noSource(`\`${symbol.name}\``)); // Ends a cycle of aliases.
      target = symbol.flags & ts.SymbolFlags.Alias && !isExportedValue(symbol) ? this.alias(symbol) : this.own(symbol);
      this.targets.set(symbol, target);
    }
    return target;
  }

  private identifier(node: TS.Identifier): Target {
    const isShorthand = ts.isShorthandPropertyAssignment(node.parent) && node.parent.name === node;
    const symbol = isShorthand
      ? this.checker.getShorthandAssignmentValueSymbol(node.parent)
      : this.checker.getSymbolAtLocation(node);
    if (symbol?.declarations?.length) return this.bound(node, symbol);
    if (["undefined", "globalThis", "require"].includes(node.text)) return { kind: "builtin", name: node.text };
    if (node.text === "arguments") return refuse("`arguments`", "Use a rest parameter.");
    return refuse(`\`${node.text}\`, which is not declared`, "Declare or import it.");
  }

  /** The checker also finds declarations that bind nothing where `node` runs. */
  private bound(node: TS.Identifier, symbol: TS.Symbol): Target {
    const [first] = symbol.declarations!;
    const isErased = symbol.declarations!.every((each) => ts.isTypeOnlyImportDeclaration(each));
    if (isErased && !ts.findAncestor(node, isTypeOnly))
      return refuse(`\`${node.text}\`, which is imported as a type`, "Import it without `type`.");
    const block = !first!.getSourceFile().isDeclarationFile && ts.findAncestor(first, ts.isModuleBlock);
    if (block && !isAmbient(block) && symbol.declarations!.every((each) => isAmbient(each) && !isExported(each))) {
      const outer = this.checker.resolveName(node.text, block.parent.parent, ts.SymbolFlags.Value, false);
      if (outer?.declarations?.length) return this.bound(node, outer);
    }
    const target = this.symbol(this.checker.getExportSymbolOfSymbol(symbol));
    const file = first!.getSourceFile();
    const isOfScript = target.kind === "declared" && file !== node.getSourceFile() && !ts.isExternalModule(file);
    return isOfScript
      ? refuse(`\`${node.text}\`, which another file keeps to itself`, "Export and import it.")
      : target;
  }

  private member(owner: Target, name: string): Target | undefined {
    if (owner.kind === "builtin" && /^node:[^.]*$/.test(owner.name)) {
      return name === "default" ? owner : { kind: "builtin", name: `${owner.name}.${name}` };
    }
    if (owner.kind === "modelled") return this.models.member(owner, name);
    if (owner.kind === "module" && isJson(owner.file)) {
      return { kind: "json", file: owner.file, ...(name === "default" ? {} : { property: name }) };
    }
    if (owner.kind !== "module" && owner.kind !== "declared") return undefined;
    if (!(owner.symbol.flags & ts.SymbolFlags.Module)) return undefined;
    const member = this.checker.tryGetMemberInModuleExports(name, owner.symbol);
    if (!member || !(member.flags & ts.SymbolFlags.Alias || isExportedValue(member))) return undefined;
    return this.starred(owner.symbol, name) ?? this.symbol(member);
  }

  /** What a module passes on from a modelled one by `export *`, which the checker's aliases skip. */
  private starred(module: TS.Symbol, name: string, seen = new Set<TS.Symbol>()): Target | undefined {
    const stars = module.exports?.get(ts.InternalSymbolName.ExportStar)?.declarations;
    if (!stars || seen.has(module) || module.exports!.has(ts.escapeLeadingUnderscores(name))) return undefined;
    seen.add(module);
    for (const { moduleSpecifier, isTypeOnly } of stars.filter(ts.isExportDeclaration)) {
      const symbol = this.checker.getSymbolAtLocation(moduleSpecifier!);
      if (isTypeOnly || !symbol || !this.checker.tryGetMemberInModuleExports(name, symbol)) continue;
      const [passed, typed] = [symbol, module].map((each) => this.origin(name, each));
      if (passed !== typed && passed!.flags & ts.SymbolFlags.Value)
        return refuse(`\`${name}\`, which two \`export *\` pass on`, "Export the one that you mean by name.");
      const from = this.module(moduleSpecifier!);
      const isBarrel = from.kind === "module";
      const found = isBarrel ? this.starred(symbol, name, seen) : from.kind === "modelled" && this.member(from, name);
      if (found) return found;
      const file = symbol.declarations?.find(ts.isSourceFile);
      if (file && this.resolution.rival(moduleSpecifier as TS.StringLiteral, file)) return from;
    }
    return undefined;
  }

  private origin(name: string, module: TS.Symbol): TS.Symbol | undefined {
    const member = this.checker.tryGetMemberInModuleExports(name, module);
    return member && member.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(member) : member;
  }

  private alias(symbol: TS.Symbol): Target {
    const declaration = symbol.declarations?.[0];
    if (!declaration) return this.symbol(this.checker.getAliasedSymbol(symbol));
    const file = declaration.getSourceFile();
    if (this.files.role(file) === "testing") return TESTING;
    if (isCommonJs(file) && !isVariable(declaration)) return COMMON_JS;
    const target = this.aliased(symbol, declaration);
    if (target.kind === "api" && this.files.role(file) === "api") return { kind: "api", name: symbol.name };
    // What an effect-free package takes from its own dependencies is as unread as the rest of it.
    const source = file.isDeclarationFile && target.kind === "unsupported" && this.options.effectFree(file.fileName);
    return source && target !== TESTING ? { kind: "unread", source } : target;
  }

  private aliased(symbol: TS.Symbol, declaration: TS.Declaration): Target {
    const specifier = specifierOf(declaration);
    const from = specifier && this.module(specifier);
    const isNamed = ts.isImportSpecifier(declaration) || ts.isExportSpecifier(declaration);
    const name = isNamed || ts.isBindingElement(declaration) ? importedName(declaration) : undefined;
    if (from?.kind === "builtin") return (name && this.member(from, name)) || from;
    if (from?.kind === "modelled") {
      const imported = name ?? (ts.isImportClause(declaration) ? "default" : undefined);
      return imported === undefined ? from : (this.member(from, imported) ?? noSource(`\`${imported}\``));
    }
    if (from && from.kind !== "module") return from;
    const starred = from && name !== undefined && this.starred(from.symbol, name);
    if (starred) return starred;
    if (from && isJson(from.file)) {
      const isNamespace = ts.isNamespaceImport(declaration) || ts.isNamespaceExport(declaration);
      return isNamespace ? from : (this.member(from, name ?? "default") ?? from);
    }
    const next = this.checker.getImmediateAliasedSymbol(symbol);
    if (!next?.declarations?.length) return noSource(`\`${symbol.name}\``);
    const target = this.symbol(next);
    // `export default x` takes a copy of the variable, which only a constant cannot tell from the variable.
    const copies = ts.isExportAssignment(declaration) && target.kind === "declared" && isVariable(target.declaration);
    if (copies && !isConstant(target.declaration)) return { kind: "declared", symbol, declaration };
    // So does `export default object.property`.
    const isProperty = ts.isExportAssignment(declaration) && !this.resolve(declaration.expression);
    return isProperty && !isAmbient(declaration) ? { kind: "declared", symbol, declaration } : target;
  }

  private moduleTarget(symbol: TS.Symbol, file: TS.SourceFile): Target {
    if (this.files.role(file) === "testing") return TESTING;
    if (!isCommonJs(file)) return { kind: "module", symbol, file };
    const source = this.options.effectFree(file.fileName);
    return source ? { kind: "unread", source } : COMMON_JS;
  }

  private own(symbol: TS.Symbol): Target {
    const declaration = mainDeclaration(symbol);
    if (!declaration) return noSource(`\`${symbol.name}\``);
    const file = declaration.getSourceFile();
    if (ts.isSourceFile(declaration))
      return this.moduleTarget(file.isDeclarationFile ? symbol : this.moduleOf(file, symbol), file);
    const role = this.files.role(file);
    if (role === "testing") return TESTING;
    if (role === "api") return { kind: "api", name: symbol.name };
    if (!isAmbient(declaration)) return this.requiredAs(declaration) ?? { kind: "declared", symbol, declaration };
    // A module may declare these for itself, to give them another type.
    if (["global", "require"].includes(symbol.name) && !file.isDeclarationFile)
      return { kind: "builtin", name: symbol.name };
    if (this.options.intrinsics && path.basename(file.fileName) === "intrinsics.d.ts") {
      return { kind: "intrinsic", name: symbol.name };
    }
    if (symbol.declarations?.some((each) => this.files.role(each.getSourceFile()) === "platform")) {
      return { kind: "builtin", name: symbol.name };
    }
    if (file.isDeclarationFile) return { kind: "library", symbol, file };
    return refuse(
      `\`${symbol.name}\`, which is declared without a body`,
      "Give it a body, or wrap it in an effect of a trusted layer.",
    );
  }

  /** `import * as ns` may yield a copy of the module's symbol. */
  private moduleOf(file: TS.SourceFile, fallback: TS.Symbol): TS.Symbol {
    return this.checker.getSymbolAtLocation(file) ?? fallback;
  }
}

function refuse(construct: string, instead: string): Target {
  return { kind: "unsupported", construct, instead };
}

function noSource(what: string): Target {
  return refuse(
    `${what}, whose code cannot be read`,
    "Wrap it in an effect of a trusted layer, or list it under `effectFree` if it makes no effects.",
  );
}

const TESTING = refuse("`ts-surety/testing`", "Use it in tests only, outside any entry.");
const COMMON_JS = refuse(
  "an export of a CommonJS file",
  "Write the file with `export`, or list it under `effectFree`.",
);

export function isJson(file: TS.SourceFile): boolean {
  return (file.flags & ts.NodeFlags.JsonFile) !== 0;
}

/** Of several overloads or merged declarations, the one that makes the value. */
function mainDeclaration(symbol: TS.Symbol): TS.Declaration | undefined {
  const implementation = symbol.flags & ts.SymbolFlags.Function ? symbol.declarations?.find(hasBody) : undefined;
  return implementation ?? symbol.valueDeclaration ?? symbol.declarations?.[0];
}

/** Excludes types, and the static and enum members that share a table with a merged namespace's exports. */
function isExportedValue(symbol: TS.Symbol): boolean {
  const { Variable, Function, Class, Enum, ValueModule } = ts.SymbolFlags;
  const declaration = symbol.valueDeclaration;
  if (declaration && ts.isExportAssignment(declaration)) return true;
  return (symbol.flags & (Variable | Function | Class | Enum | ValueModule)) !== 0;
}

function importedName(node: TS.ImportSpecifier | TS.ExportSpecifier | TS.BindingElement): string | undefined {
  const name = node.propertyName ?? node.name;
  return "text" in name ? name.text : undefined;
}

export function specifierOf(declaration: TS.Node): TS.Expression | undefined {
  for (let node = declaration; !ts.isSourceFile(node); node = node.parent) {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
    if (ts.isImportEqualsDeclaration(node)) {
      return ts.isExternalModuleReference(node.moduleReference) ? node.moduleReference.expression : undefined;
    }
    // In JavaScript, `const x = require("x")` is an alias too.
    if (ts.isVariableDeclaration(node) && node.initializer && ts.isCallExpression(node.initializer)) {
      return node.initializer.arguments[0];
    }
  }
  return undefined;
}
