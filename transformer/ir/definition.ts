import type { DataType } from "../../runtime/data-type.js";
import type { Expr, GlobalId, Span } from "./nodes.js";
import type { Global } from "./program.js";

/** A global as it is written, before the index has said whether its initialiser still describes it. */
export interface Definition {
  id: GlobalId;
  name: string;
  /** Whether it belongs to a function or a block that encloses an entry. */
  isOuter: boolean;
  isExportedVariable?: true;
  /** For a static field. */
  staticOf?: { owner: GlobalId; key: Expr };
  /** Absent if no one expression gives its first value. */
  init?: Expr;
  /** Where in its file it has been given that value, if that is not at its name. */
  setAt?: number;
  type: DataType;
  effects?: Global["effects"];
  trusted: boolean;
  span: Span;
}
