import type { GlobalId } from "../ir/nodes.js";
import type { Term } from "../smt/term.js";

/** How a piece of code ran as its module loaded. */
export interface Load {
  /** The constants that it read. */
  readonly mentions: Set<GlobalId>;
  readsEnvironment: boolean;
  /** It read the environment, or a constant that is a setting. */
  isSetting?: boolean;
  /** The latest havoc when it began, and whether there was none until it ended. */
  havoc?: Term;
  undisturbed: boolean;
  waits: boolean;
  /** That it ended normally; and that the checks around it passed as well. */
  ends: Term;
  known?: Term;
}
