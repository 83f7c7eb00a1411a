// The state of lowering one global or entry: its variables, and the functions and loops that are open.
import type * as TS from "typescript";
import { emitsCommonJs, isCommonJs } from "../internals.js";
import {
  UNDEFINED,
  block,
  builtin,
  initialize,
  literal,
  read,
  sequence,
  throwTypeError,
  unsupported,
} from "../ir/build.js";
import { receiverId } from "../ir/ids.js";
import { UNSEEN } from "../ir/module-facts.js";
import type { Expr, Local, LocalId, Span } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import type { Target } from "./names.js";
import type { Project } from "./project.js";
import { isAccess, isConstant, isExported, isReference, isStatic, isTypeOnly, isWithin, walk } from "./syntax.js";

const MAX_NESTING = 400;

/**
 * `proof` is what the evaluator reads. `index` is what the whole-program index reads: it hides
 * nothing, so it includes effects' bodies, and shows what each unsupported construct could touch.
 */
export type Purpose = "proof" | "index";

/** Passed in, because the grammar is recursive and modules are not. */
export interface Grammar {
  expression(unit: Unit, node: TS.Expression): Expr;
  statement(unit: Unit, node: TS.Statement): Expr;
  scope(unit: Unit, statements: readonly TS.Statement[]): Expr;
  shadows(project: Project, file: TS.SourceFile): { scope: TS.Node; construct: string }[];
}

export interface Jump {
  /** Source labels. */
  names: string[];
  /** Whether a plain `break` stops here. */
  breakable: boolean;
  exit: Label;
  next?: Label;
}

export interface Label {
  id: LocalId;
  used: boolean;
}

/** The class that `super` starts from. */
export interface Home {
  value(): Expr;
  isStatic: boolean;
  /** What a derived constructor runs once `super(...)` has returned. */
  afterSuper?(): Expr[];
  /** Its source, up to the end of that call. */
  untilSuper?: TS.TextRange;
}

export interface Frame {
  outer?: Frame;
  /** False for an arrow function. */
  bindsThis: boolean;
  async: boolean;
  generator?: boolean;
  self?: Local;
  home?: Home;
  usesArguments?: boolean;
  captures: Set<LocalId>;
  jumps: Jump[];
}

export class Unit {
  frame: Frame = { bindsThis: false, async: false, captures: new Set(), jumps: [] };
  /** The variables in scope, by declaration. */
  readonly variables = new Map<TS.Node, Local>();
  private readonly owners = new Map<Local, Frame>();
  private readonly declarations = new Map<Local, TS.Node>();
  private nextId = 0;
  private depth = 0;

  constructor(
    readonly project: Project,
    readonly file: TS.SourceFile,
    readonly purpose: Purpose,
    private readonly grammar: Grammar,
  ) {}

  expr(node: TS.Expression): Expr {
    return this.nested(node, () => this.grammar.expression(this, node));
  }

  statement(node: TS.Statement): Expr {
    return this.nested(node, () => this.grammar.statement(this, node));
  }

  /** Statements with a lexical scope of their own. */
  scope(statements: readonly TS.Statement[]): Expr {
    return this.grammar.scope(this, statements);
  }

  /** Lowers something that makes the IR `levels` deeper, unless that is too deep to walk by recursion. */
  nested(node: TS.Node, lower: () => Expr, levels = 1): Expr {
    if (this.depth + levels > MAX_NESTING) {
      const construct = `code nested more than ${MAX_NESTING} levels deep`;
      return this.refuse(node, construct, "Move parts of it into variables or functions.");
    }
    const shadowed = this.shadowed(node);
    if (shadowed) return shadowed;
    this.depth += levels;
    const lowered = lower();
    this.depth -= levels;
    return lowered;
  }

  /** Stands for code in which a name may not mean what the checker takes it to. */
  shadowed(node: TS.Node): Expr | undefined {
    const shadows = this.purpose === "proof" ? this.grammar.shadows(this.project, this.file) : [];
    const shadow = shadows.find(({ scope }) => isWithin(node, scope));
    return shadow && this.refuse(node, shadow.construct, "Rename it.");
  }

  span(node: TS.Node): Span {
    return this.project.files.span(node);
  }

  fresh(name = "", frame = this.frame): Local {
    const local = { id: this.nextId++, name, mutable: false };
    this.owners.set(local, frame);
    return local;
  }

  label(): Label {
    return { id: this.nextId++, used: false };
  }

  declare(name: TS.Identifier): Local {
    const local = this.fresh(name.text);
    const declaration = this.project.names.declarationOf(name);
    this.variables.set(declaration, local);
    if (this.purpose === "index") this.declarations.set(local, declaration);
    return local;
  }

  variable(name: TS.Identifier): Local | undefined {
    return this.variables.get(this.project.names.declarationOf(name));
  }

  /** Reads a variable, which every function between here and its own then captures. */
  use(local: Local): Expr {
    const owner = this.owners.get(local);
    // An entry or an injected function sees the variable as a global, and asks the index about it by that id.
    const isSeen = owner !== this.frame || this.project.entryFiles.has(this.file);
    if (isSeen && this.declarations.has(local)) local.global ??= this.project.idOf(this.declarations.get(local)!);
    for (let frame: Frame | undefined = this.frame; frame && frame !== owner; frame = frame.outer) {
      frame.captures.add(local.id);
    }
    return read(local);
  }

  /** Evaluates `value` once, for a `body` that mentions it any number of times. */
  hold(value: Expr, body: (held: Expr) => Expr): Expr {
    if (value.kind === "literal" || value.kind === "private") return body(value);
    const local = this.fresh();
    return block([local], [initialize(local, value), body(read(local))]);
  }

  load(target: Target, node: TS.Node): Expr {
    if (target.kind === "modelled") return this.project.models.valueOf(target, this.span(node), isDestructured(node));
    const local = this.localOf(target);
    if (local) return this.use(local);
    const shadowed = ts.isIdentifier(node) && this.shadowed(node);
    if (shadowed) return shadowed;
    const value = this.project.valueOf(target, this.file, this.span(node));
    const right = this.purpose === "index" && isUnbound(target) && this.outside(node);
    return right ? { kind: "logical", operator: "??", left: value, right } : value;
  }

  /** What Node gives for a name that the program does not bind, whatever is declared of it. */
  private outside(node: TS.Node): Expr | undefined {
    if (!ts.isIdentifier(node)) return undefined;
    const span = this.span(node);
    if (node.text in globalThis && !["undefined", "exports", "module"].includes(node.text))
      return builtin(node.text, span);
    return node.text === "exports" && !isCommonJs(this.file) ? this.ownExports(span) : undefined;
  }

  ownExports(span: Span): Expr {
    return { kind: "global", id: this.project.fileGlobal("module", this.file), span };
  }

  store(target: Target, value: Expr, node: TS.Node): Expr {
    const span = this.span(node);
    const local = this.localOf(target);
    // An exported constant is a plain property once it is compiled to CommonJS or put in a namespace.
    if (target.kind === "declared" && isConstant(target.declaration) && !isAccess(node)) {
      const { declaration } = target;
      const isProperty =
        isExported(declaration) &&
        (emitsCommonJs(this.project.program, this.file) || !!ts.findAncestor(declaration, ts.isModuleBlock));
      if (declaration.getSourceFile() === this.file && !isProperty)
        return block([], [value, throwTypeError("Assignment to constant variable.", span)]);
    }
    if (this.purpose === "proof" && target.kind === "declared" && isOwnName(target.declaration, node))
      return this.refuse(node, "an assignment to the name of a class or function, inside it", "Use another variable.");
    if (local) {
      this.use(local);
      local.mutable = true;
      return { kind: "assign", id: local.id, value, span };
    }
    const place = this.project.valueOf(target, this.file, span);
    if (place.kind === "global") return { kind: "assignGlobal", id: place.id, value, span };
    if (this.purpose === "index" && place.kind === "builtin") {
      const [, owner = "globalThis", key] = /^(?:(.*)\.)?(.*)$/.exec(place.name)!;
      return { kind: "set", object: builtin(owner, span), key: literal(key!), value, span };
    }
    if (this.purpose === "index") return unseen([value], span);
    return unsupported(`an assignment to \`${node.getText()}\``, "Assign to a variable of your own.", span);
  }

  /** The nearest function that has a `this` of its own. */
  thisFrame(): Frame | undefined {
    let frame: Frame | undefined = this.frame;
    while (frame && !frame.bindsThis) frame = frame.outer;
    return frame;
  }

  /** `this`. An arrow function that is written before `super(...)` returns may run too early, and throw. */
  self(node: TS.Node): Expr {
    const receiver = this.receiver(node);
    const early = this.thisFrame()?.home?.untilSuper;
    if (!early || !isWithin(node, early)) return receiver;
    const callee: Expr = { kind: "intrinsic", name: "mayFail" };
    return sequence([{ kind: "call", callee, args: [], span: this.span(node) }, receiver]);
  }

  /** The object that is `this`, or will be. */
  receiver(node: TS.Node): Expr {
    const frame = this.thisFrame();
    if (frame) return this.use((frame.self ??= this.fresh("this", frame)));
    // The function that binds it encloses this unit.
    const span = this.span(node);
    const member = ts.findAncestor(node, (outer) => ts.isClassElement(outer) || bindsThis(outer));
    if (this.purpose === "index") return unseen([], span);
    if (!member || !ts.isClassLike(member.parent)) {
      return unsupported("`this` outside a class", "Pass the object as an argument.", span);
    }
    const owner = this.project.idOf(member.parent);
    const isClass = isStatic(member) && !ts.isFunctionLike(member);
    return { kind: "global", id: isClass ? owner : receiverId(owner, isStatic(member)), span };
  }

  /** Stands for `node`, which is not modelled. */
  refuse(node: TS.Node, construct: string, instead: string): Expr {
    const span = this.span(node);
    return this.purpose === "proof" ? unsupported(construct, instead, span) : unseen(this.mentions(node), span);
  }

  /** Everything that the code in `root` could read or assign. */
  private mentions(root: TS.Node): Expr[] {
    const mentioned: Expr[] = [];
    walk(root, (node) => {
      if (node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.SuperKeyword) {
        mentioned.push(this.self(node));
      }
      const isName = (ts.isIdentifier(node) && isReference(node)) || isAccess(node);
      const target = isName ? this.project.names.resolve(node) : undefined;
      if (!target) return !isTypeOnly(node);
      mentioned.push(this.load(target, node));
      if (mayBeAssigned(node)) mentioned.push(this.store(target, unseen([], this.span(node)), node));
      return false;
    });
    return mentioned.length > 0 ? mentioned : [UNDEFINED];
  }

  private localOf(target: Target): Local | undefined {
    return target.kind === "declared" ? this.variables.get(target.declaration) : undefined;
  }
}

export function unseen(args: Expr[], span: Span): Expr {
  return { kind: "call", callee: builtin(UNSEEN, span), args, span };
}

export function labelled(label: Label, body: Expr): Expr {
  return label.used ? { kind: "label", id: label.id, body } : body;
}

export function jumpTo(label: Label): Expr {
  label.used = true;
  return { kind: "break", label: label.id };
}

const isUnbound = (target: Target): boolean =>
  target.kind === "unsupported" || (target.kind === "builtin" && target.name === "exports");

function isDestructured({ parent }: TS.Node): boolean {
  return parent !== undefined && ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name);
}

/** Inside a class or a function expression, its name is a constant. */
function isOwnName(declaration: TS.Node, node: TS.Node): boolean {
  return (ts.isClassLike(declaration) || ts.isFunctionExpression(declaration)) && isWithin(node, declaration);
}

function bindsThis(node: TS.Node): boolean {
  return ts.isFunctionLike(node) && !ts.isArrowFunction(node);
}

/** Errs towards yes: anything inside the left of an assignment or the head of a loop counts. */
function mayBeAssigned(node: TS.Node): boolean {
  for (let inner = node, outer = node.parent; ; inner = outer, outer = outer.parent) {
    if (ts.isBinaryExpression(outer)) {
      const { kind } = outer.operatorToken;
      return outer.left === inner && kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
    }
    if (ts.isPrefixUnaryExpression(outer) || ts.isPostfixUnaryExpression(outer)) {
      return outer.operator === ts.SyntaxKind.PlusPlusToken || outer.operator === ts.SyntaxKind.MinusMinusToken;
    }
    if (ts.isForOfStatement(outer) || ts.isForInStatement(outer)) return outer.initializer === inner;
    if (isAccess(outer) || ts.isCallExpression(outer) || ts.isStatement(outer) || ts.isSourceFile(outer)) return false;
  }
}
