// The marks by which the door knows what a proof took to be injected (runtime/marks.ts), as syntax trees.
import type * as TS from "typescript";
import { type Label, MARK } from "../../runtime/mark-format.js";
import type { Marked } from "../ir/program.js";
import { topStatement } from "../lower/modules/timeline.js";
import { assignedName, decoratorsOf, nodeAt, unwrap } from "../lower/syntax.js";
import { ts } from "../typescript.js";

/** Something to add to a source file at `node`. */
export type Addition = { node: TS.Node } &
  /** The receipt, and what follows it, at the end of a call. */
  (
    | { kind: "receipt"; text: string; readers?: TS.Expression }
    /** The node becomes `callee(node, label)`. */
    | { kind: "wrap"; callee: TS.Expression; label: TS.Expression }
    /** First in a file or a block, or, as a static block, in a class. */
    | { kind: "statement"; statement: TS.Statement }
    /** Next to a statement of the file. A bundler is not given one that `isForCompiler`. */
    | { kind: "beside"; side: "before" | "after"; statement: TS.Statement; isForCompiler?: boolean }
    /** The innermost decorator of a class or a member. */
    | { kind: "decorator"; decorator: TS.Decorator }
  );

export const isTyped = (file: TS.SourceFile): boolean => /\.[cm]?tsx?$/.test(file.fileName);

export class Marker {
  private readonly make = ts.factory;

  constructor(
    private readonly file: TS.SourceFile,
    private readonly options: TS.CompilerOptions,
  ) {}

  /** It defines `globalThis[MARK]`. */
  runtimeImport(): Addition {
    const statement = this.make.createImportDeclaration(
      undefined,
      undefined,
      this.make.createStringLiteral("ts-surety"),
    );
    return { kind: "statement", node: this.file, statement };
  }

  /** `names` are variables, `this`, or the ids of `#private` fields. */
  readers(names: readonly string[]): TS.Expression {
    const { make } = this;
    const reader = (name: string): TS.Expression => {
      if (!name.startsWith("#"))
        return this.arrow([], name === "this" ? make.createThis() : make.createIdentifier(name));
      const field = make.createPrivateIdentifier(name.split(" ")[0]!);
      return this.arrow(["holder"], make.createPropertyAccessExpression(make.createIdentifier("holder"), field));
    };
    return this.object(names.toSorted().map((name) => [name, reader(name)]));
  }

  /** A function that reads the variable, first in its module. */
  private ofVariable({ id, span, member }: Marked): Addition {
    const { make } = this;
    const name = nodeAt(this.file, span, ts.isIdentifier) as TS.Identifier;
    // By its original the compiler knows an export, which CommonJS spells otherwise.
    const variable = ts.setOriginalNode(make.createIdentifier(name.text), name);
    const value =
      member === undefined ? variable : make.createElementAccessExpression(variable, make.createStringLiteral(member));
    const reader = this.arrow([], value);
    const statement = make.createExpressionStatement(this.call(reader, this.label({ kind: "variable", id }, [])));
    return { kind: "statement", node: ts.findAncestor(name, ts.isModuleBlock) ?? this.file, statement };
  }

  additions(marked: Marked): Addition[] {
    const { kind, id, span, readers, reach } = marked;
    if (kind === "variable") return [this.ofVariable(marked)];
    if (kind === "before" || kind === "after" || kind === "during") return [this.moment(marked, kind)];
    if (kind === "kept" || kind === "export") return [this.kept(marked)];
    const node = nodeAt(this.file, span, kind === "constant" || kind === "first" ? ts.isExpression : isCode)!;
    const label = (more: Partial<Label> = {}): TS.Expression => this.label({ kind, id, ...more }, readers);
    const wrap = (wrapped: TS.Node, more?: Partial<Label>): Addition[] => [
      { kind: "wrap", node: wrapped, callee: this.callee(), label: label(more) },
    ];
    if (kind === "constant") return wrap(node);
    if (kind === "first") {
      const inner = unwrap(node as TS.Expression);
      const isAnonymous = isCode(inner) && !(inner as TS.FunctionExpression).name;
      return wrap(node, { ...(reach && { reach }), ...(isAnonymous && { name: assignedName(inner) }) });
    }
    if (ts.isClassLike(node)) return this.ofClass(node, label);
    if (ts.isMethodDeclaration(node)) return wrap(node.parent, { method: (node.name as TS.Identifier).text });
    if (!ts.isFunctionDeclaration(node))
      return wrap(node, (node as TS.FunctionExpression).name ? {} : { name: nameOf(id) });
    return [{ kind: "statement", node: node.parent, statement: this.statement(node.name!.text, label()) }];
  }

  private moment({ id, span }: Marked, side: "before" | "after" | "during"): Addition {
    const label = this.label({ kind: "moment", id }, []);
    if (side === "during")
      return { kind: "wrap", node: nodeAt(this.file, span, ts.isExpression)!, callee: this.callee(), label };
    const statement = this.make.createExpressionStatement(this.call(this.make.createNull(), label));
    if (span.length === 0) return { kind: "statement", node: this.file, statement };
    return { kind: "beside", side, node: nodeAt(this.file, span, ts.isStatement)!, statement };
  }

  private kept({ kind, id, span, path, reach }: Marked): Addition {
    const { make } = this;
    const isForCompiler = kind === "export";
    const node = nodeAt(this.file, span, isForCompiler ? ts.isStatement : ts.isExpression)!;
    const fields = { kind: "kept", id, ...(reach && { reach }) } as const;
    if (!path) return { kind: "wrap", node, callee: this.callee(), label: this.label(fields, []) };
    // By its original, the compiler knows a variable that it has made a property of `exports`.
    const root = isForCompiler
      ? make.createIdentifier("exports")
      : ts.setOriginalNode(make.createIdentifier((node as TS.Identifier).text), node);
    const value = path.reduce<TS.Expression>(
      (owner, key) => make.createElementAccessExpression(owner, make.createStringLiteral(key)),
      isTyped(this.file) ? make.createAsExpression(root, this.any()) : root,
    );
    const label = this.label(fields, [], this.object([["value", this.arrow([], value)]]));
    const statement = make.createExpressionStatement(this.call(make.createNull(), label));
    return { kind: "beside", side: "after", node: topStatement(node), statement, isForCompiler };
  }

  /** A static block comes before `experimentalDecorators`, but after standard ones, so those have one put under them. */
  private ofClass(node: TS.ClassLikeDeclaration, label: (more: Partial<Label>) => TS.Expression): Addition[] {
    const candidates = this.options.experimentalDecorators ? [] : [node, ...node.members];
    const decorated = candidates.filter((each) => decoratorsOf(each).length > 0 && !ts.isPropertyDeclaration(each));
    const names = decorated.map((each) => (each === node ? "constructor" : ((each.name as TS.Identifier).text ?? "")));
    const innermost = (): TS.Decorator => {
      const call = this.call(this.make.createIdentifier("written"), this.label({ kind: "undecorated", id: "" }, []));
      const decorator = this.arrow(["written", "_context"], this.make.createVoidExpression(call));
      return this.make.createDecorator(this.make.createParenthesizedExpression(decorator));
    };
    // Before ES2022 the block is moved out of the class, where only one of the two is sure to be bound.
    const name = this.options.experimentalDecorators && ts.isClassDeclaration(node) ? node.name?.text : undefined;
    return [
      ...decorated.map((each): Addition => ({ kind: "decorator", node: each, decorator: innermost() })),
      {
        kind: "statement",
        node,
        statement: this.statement(name, label(names.length > 0 ? { decorated: names } : {})),
      },
    ];
  }

  private label(fields: Partial<Label>, names: readonly string[], readers?: TS.Expression): TS.Expression {
    const { make } = this;
    if (names.length > 0) readers = this.readers(names);
    const written = Object.entries(fields).map(([name, value]): [string, TS.Expression] => [
      name,
      Array.isArray(value)
        ? make.createArrayLiteralExpression(value.map((item) => make.createStringLiteral(item)))
        : make.createStringLiteral(value as string),
    ]);
    return this.object(readers ? [...written, ["readers", readers]] : written);
  }

  private statement(name: string | undefined, label: TS.Expression): TS.Statement {
    const target = name === undefined ? this.make.createThis() : this.make.createIdentifier(name);
    return this.make.createExpressionStatement(this.call(target, label));
  }

  private call(target: TS.Expression, label: TS.Expression): TS.Expression {
    return this.make.createCallExpression(this.callee(), undefined, [target, label]);
  }

  /** A loader may type-check this, so in TypeScript it has the type of a function that returns its argument. */
  private callee(): TS.Expression {
    const { make } = this;
    const global = make.createIdentifier("globalThis");
    if (!isTyped(this.file)) return make.createElementAccessExpression(global, make.createStringLiteral(MARK));
    const anyGlobal = make.createAsExpression(global, this.any());
    const type = (): TS.TypeNode => make.createTypeReferenceNode("T");
    const parameters = [this.parameter("target", type()), this.parameter("label", this.any())];
    const identity = make.createFunctionTypeNode([make.createTypeParameterDeclaration([], "T")], parameters, type());
    return make.createAsExpression(
      make.createElementAccessExpression(anyGlobal, make.createStringLiteral(MARK)),
      identity,
    );
  }

  private object(entries: [string, TS.Expression][]): TS.Expression {
    const { make } = this;
    return make.createObjectLiteralExpression(
      entries.map(([name, value]) => make.createPropertyAssignment(make.createStringLiteral(name), value)),
    );
  }

  private arrow(names: string[], body: TS.Expression): TS.Expression {
    const parameters = names.map((name) => this.parameter(name, isTyped(this.file) ? this.any() : undefined));
    return this.make.createArrowFunction(undefined, undefined, parameters, undefined, undefined, body);
  }

  private parameter(name: string, type: TS.TypeNode | undefined): TS.ParameterDeclaration {
    return this.make.createParameterDeclaration(undefined, undefined, name, undefined, type);
  }

  private any(): TS.TypeNode {
    return this.make.createKeywordTypeNode(ts.SyntaxKind.AnyKeyword);
  }
}

const isCode = (node: TS.Node): boolean => ts.isClassLike(node) || ts.isFunctionLike(node);

const nameOf = (id: string): string => id.replace(/^.*#|@\d+$/g, "");
