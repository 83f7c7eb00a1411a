// What is known while one top-level declaration or statement is read: its variables, and the function that it is in.
import type { Expr, GlobalId, Local, LocalId, Span } from "../../ir/nodes.js";
import { Cell, type Context, type Signature, type Thing, type Variable } from "../graph.js";
import type { Heap, Place } from "../heap.js";

/** What the readers of a program share. */
export interface World {
  heap: Heap;
  global(id: GlobalId): Variable;
  unread(source: string): Thing;
  /** Every module's object of exports. */
  modules: Cell;
  signatures: Signature[];
  /** What the program's object literals make. */
  records: Thing[];
}

/** The expression that made an object, or `self` for the `this` of a constructor. */
export type Maker = Expr | "self";

export interface Frame {
  returns: Cell;
  yields: Cell;
  /** The variables that hold an object which this call is still making. Absent if the call can be suspended. */
  making?: Map<LocalId, Maker>;
  /** Those of its writes that declare fields. */
  declares?: Expr[];
}

export abstract class Scope {
  readonly heap: Heap;
  readonly locals = new Map<LocalId, Variable & { mutable: boolean }>();
  /** The `this` of each member of a class. */
  readonly selves = new Set<LocalId | undefined>();
  readonly nothing = new Cell();
  frame: Frame = { returns: new Cell(), yields: new Cell(), making: new Map() };

  constructor(
    readonly world: World,
    /** Set while a library model's function is read: the copies that were made for one of the program's calls. */
    readonly context?: Context,
  ) {
    this.heap = world.heap;
  }

  /** The cell of an expression's value. It may be shared, so nothing may be added to it. */
  abstract value(node: Expr): Cell;

  /** A scope that sees the same variables. */
  abstract copy(context: Context): Scope;

  declare(local: Local): Cell {
    // Each copy of a model's function has variables of its own.
    const variable =
      local.global === undefined || this.context ? { cell: new Cell() } : this.world.global(local.global);
    this.locals.set(local.id, Object.assign(variable, { mutable: local.mutable, isLocal: true }));
    return variable.cell;
  }

  assign(variable: Variable | undefined, node: Expr, span?: Span): Cell {
    const value = this.value(node);
    if (variable) this.heap.flow(value, variable.cell);
    if (variable && span) variable.assignedAt ??= span;
    return value;
  }

  primitive(...operands: Expr[]): Cell {
    for (const operand of operands) this.value(operand);
    return this.heap.only(this.heap.primitive);
  }

  makerOf(node: Expr): Maker {
    return (node.kind === "local" && this.frame.making?.get(node.id)) || node;
  }

  builds(object: Expr): Place["builds"] {
    const [maker, root] = [this.makerOf(object), this.context?.root];
    return (thing) =>
      (maker === "self" ? thing.kind === "instance" : thing.site === maker) ||
      (thing.madeIn !== undefined && thing.madeIn === root);
  }

  /** Notes the call of a library model that `node` makes its objects for. */
  owned(node: Expr, made: Cell): Cell {
    if (this.context && (node.kind === "array" || node.kind === "object"))
      for (const thing of made.things) thing.madeIn = this.context.root;
    return made;
  }
}
