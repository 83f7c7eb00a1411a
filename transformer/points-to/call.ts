// One call in the program, and what the models of built-ins need in order to describe it.
import type { Expr, Span } from "../ir/nodes.js";
import { Cell, Context, type Kind, type Thing } from "./graph.js";
import type { Heap, Place } from "./heap.js";

export interface Arguments {
  listed: Cell[];
  /** Everything from the first spread on. */
  spread?: Cell;
}

/** Calls whatever `callees` holds. Passed in, because built-ins call back. */
export type Dispatch = (callees: Cell, call: Call) => void;

const MAX_CALLBACK_DEPTH = 3;

export class Call implements Place {
  readonly result = new Cell();
  receiver?: Cell;
  /** The receiver's, or else the first argument's. */
  builds?: Place["builds"];
  /** Set for a call inside a library model: that of the program's call which led there. */
  within?: Context;
  /** What stands for a callee that is not followed, where its type says more. */
  insteadOfUnseen?: () => void;
  private outer?: Call;
  private made?: Map<string, Thing>;
  private done?: Set<string>;
  private tails?: Cell[];
  private depth = 0;

  constructor(
    readonly heap: Heap,
    private readonly dispatch: Dispatch,
    readonly site: Expr | undefined,
    readonly span: Span,
    readonly args: Arguments,
  ) {}

  context(): Context {
    return (this.within ??= this.outer?.context() ?? new Context());
  }

  arg(index: number): Cell {
    return this.args.listed[index] ?? this.args.spread ?? new Cell();
  }

  hasArg(index: number): boolean {
    return index < this.args.listed.length || this.args.spread !== undefined;
  }

  argsFrom(index: number): Cell {
    const { listed, spread } = this.args;
    return ((this.tails ??= [])[index] ??= this.heap.union(...listed.slice(index), ...(spread ? [spread] : [])));
  }

  /** The object of this kind that the call makes. One with a `part` is inside the result. */
  make(kind: Kind, part = ""): Thing {
    let thing = (this.made ??= new Map<string, Thing>()).get(kind + part);
    if (!thing) this.made.set(kind + part, (thing = this.heap.make(kind, part ? undefined : this.site)));
    thing.madeIn ??= this.within?.root;
    return thing;
  }

  /** The same call, for one receiver that is a library's object. */
  on(receiver: Thing): Call {
    const own = new Call(this.heap, this.dispatch, this.site, this.span, this.args);
    own.within = this.context().on(receiver);
    this.returns(own.result);
    return own;
  }

  returns(value: Thing | Cell): void {
    if (value instanceof Cell) this.heap.flow(value, this.result);
    else this.heap.add(this.result, value);
  }

  returnsNew(kind: Kind, ...contents: Cell[]): Thing {
    const thing = this.make(kind);
    for (const cell of contents) this.heap.flow(cell, thing.loose);
    this.returns(thing);
    return thing;
  }

  /** Whether this is the first time that `what` is asked for. */
  first(what: string): boolean {
    return !(this.done ??= new Set()).has(what) && this.done.add(what).size > 0;
  }

  /** The result of calling `callees`. Built-ins that are each other's callbacks would never end, hence the depth. */
  callBack(callees: Cell, args: Arguments, receiver?: Cell): Cell {
    const inner = new Call(this.heap, this.dispatch, undefined, this.span, args);
    inner.receiver = receiver;
    inner.outer = this;
    if (args === this.args) inner.insteadOfUnseen = this.insteadOfUnseen;
    inner.depth = this.depth + 1;
    if (inner.depth <= MAX_CALLBACK_DEPTH) this.dispatch(callees, inner);
    else inner.unseen(callees);
    return inner.result;
  }

  /** The callee is not followed: it may do anything with what it is given. */
  unseen(...also: Cell[]): void {
    for (const cell of also) this.heap.escape(cell, this.span);
    if (this.insteadOfUnseen) this.insteadOfUnseen();
    else if (this.first("escape")) this.heap.escape(this.argsFrom(0), this.span);
    this.returns(this.heap.unknown);
  }
}
