// What the front end hands to the prover: entries, and the globals that they reach.
import type { DataType, TupleType } from "../../runtime/data-type.js";
import type { Expr, GlobalId, Span } from "./nodes.js";

export interface Program {
  /** Lowers on first use. */
  global(id: GlobalId): Global;
}

/** A top-level variable, function, class, enum or namespace, or a field of an object made before the run. */
export interface Global {
  id: GlobalId;
  name: string;
  /** Declared in a trusted layer. */
  trusted: boolean;
  /**
   * Its initialiser. Present only if nothing in the whole program can reassign it, or change anything
   * that can be reached from it through properties and elements. Otherwise its value is arbitrary.
   */
  init?: Expr;
  /** With `init`: the statements from its declaration to the checks around it, nearest first. */
  checks?: { before: Expr[]; after: Expr[] };
  /** Where the program may change it, when that is why there is no `init`. */
  changedAt?: Span;
  /** Without `init`: something in its initialiser that cannot be read. Only messages use it. */
  unreadable?: { construct: string; instead: string; span: Span };
  /** For a field without `init`: only the construction of its object assigns it. */
  neverReassigned?: boolean;
  /** Its declared type. Believed only of an `effect`, which the runtime checks. */
  type: DataType;
  /** Whatever it holds is data: no function, accessor or method that the program wrote can be reached from it. */
  inert: boolean;
  span: Span;
}

export interface Entry {
  /** `payBill`, or `Billing.payOverdue`. */
  name: string;
  /** Of the name; or of the `guaranteed` call where there is none. */
  span: Span;
  /** In source order. Their expressions mention only globals; any other variable lowers to `unsupported`. */
  guarantees: { expr: Expr; text: string; span: Span }[];
  /** The function that a run calls. Variables of enclosing functions appear in it as globals. */
  callee: Expr;
  /** Its `this`: an `outsideInstance` for a method. */
  receiver?: Expr;
  params: TupleType;
  /** One for each of `params.elements`, then one for `params.rest`. */
  paramNames: string[];
  /** Set when the guarantee cannot be tied to one entry. `message` says why, and gives the fix. */
  malformed?: { message: string; span: Span };
}
