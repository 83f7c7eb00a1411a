// What evaluation hands on, as plain data: everything that a run may do, each under the condition on which it does.
import type { DataType, TupleType } from "../../runtime/data-type.js";
import type { CallSite } from "../../runtime/receipt.js";
import type { GlobalId, Span } from "../ir/nodes.js";
import { FALSE, type Term } from "../smt/term.js";
import type { Heap } from "./control/heap.js";
import type { Path } from "./control/path.js";
import type { Address, Num, Value } from "./values/types.js";

export interface Trace {
  /** The list of arguments, as it was when the entry was called. */
  readonly inputs: Value;
  readonly steps: readonly Located[];
  readonly returns: Ending;
  readonly throws: Ending;
}

/** When the entry ends in one way, and the time then. */
export interface Ending {
  readonly reached: Term;
  readonly time: Term;
  /** The same as `reached`, where there is just one way. */
  readonly path?: Path;
}

export type Step = Call | Loop | Gap | Choice | Join | Pause;

export interface Effect {
  readonly is: "effect";
  readonly name: string;
  /** Makes it stand for the methods of a client that these match, in claims and policies. */
  readonly paths?: readonly string[];
  /** For one call of an adopted method or a scope: what the runtime is told of it, besides the types below. */
  readonly adopted?: Pick<CallSite, "gives" | "hands" | "updates"> & {
    readonly outsideRuns?: string;
    readonly callbackAt: number;
  };
  /** Its types are those of the constant that holds it. */
  readonly isGeneric?: boolean;
  readonly params: TupleType;
  readonly result: DataType;
  readonly async: "yes" | "no" | "maybe";
  readonly trusted: boolean;
  readonly benign: boolean;
  readonly requires?: Value;
  readonly ensures?: Value;
  readonly sets?: Value;
  readonly identifiers: readonly { word: string; of: Value; resolves: "known" | "exists" | "quiet"; quiet?: string }[];
  /** It is made without the runtime, as a read of `process.env` is. Then it has no policies. */
  readonly unmonitored?: boolean;
  readonly policies?: GlobalId;
  readonly span: Span;
}

/** A point in the code, in one round of each loop around it. */
export interface Point {
  readonly path: Path;
  /** The counters of those loops, outermost first. */
  readonly scope: readonly Term[];
  readonly heap: Heap;
  readonly span: Span;
}

export interface Call extends Point {
  readonly kind: "call";
  readonly effect: Effect;
  readonly site: string;
  /** `span` is a call of a helper, whose arguments are not these. */
  readonly isIndirect?: boolean;
  /** As the effect's claims see them, in `heap`. */
  readonly args: readonly Value[];
  readonly result: Value;
  /** It did not throw at once; and it returns or resolves. */
  readonly started: Term;
  readonly succeeds: Term;
  /** That the effect's `ensures` holds of the result. */
  readonly ensured: Term;
  /** When the stretch of code that makes the call began, and when the call settles. */
  readonly time: Term;
  readonly settled: Term;
  /** It has settled before anything that is evaluated after it happens. */
  readonly blocks: boolean;
  /** The site of the task that makes it after an `await`. It may then start after calls that are evaluated later. */
  readonly deferredIn?: string;
}

/** That the call counts for a claim that needs one to have returned. The monitor has to agree, so it must see it. */
export const returned = ({ effect, succeeds }: Call): Term => (effect.unmonitored ? FALSE : succeeds);

/** A number that a loop carries: on entry, at the start of a round, and at its end. */
export interface Carried {
  /** For people to read. */
  readonly name: string;
  readonly entry: Num;
  readonly head: Num;
  readonly back: Num;
}

/** One of the program's own. */
export interface Quantity extends Carried {
  /** The unknown that facts about `head` belong to. Absent if `head` is already exact. */
  readonly owner?: Term;
  /** The strings that it may be a tally for: its name and those beside it, wherever its object exists. */
  readonly labels?: { readonly texts: readonly Term[]; readonly exist: Term };
  /** What a pause calls it, if tasks share it. */
  readonly place?: string;
  /** A `flag` is 1 or 0. */
  readonly role: "number" | "size" | "flag";
}

/** A loop of unknown length, as one arbitrary round. Or, if `recursive`, one arbitrary call of a function. */
export interface Loop extends Point {
  readonly kind: "loop";
  readonly counter: Term;
  /** The number of the last round that starts. */
  readonly last: Term;
  /** When a round starts, and when it goes on to the next. */
  readonly head: Path;
  readonly back: Path;
  readonly body: readonly Step[];
  readonly quantities: readonly Quantity[];
  readonly recursive: boolean;
}

/** Something that fails the proof if it can be reached. */
export interface Gap extends Point {
  readonly kind: "gap";
  readonly verdict: "unsupported" | "malformed";
  readonly message: string;
}

/** An input that is neither an argument nor an effect's result, such as the time. */
export interface Choice extends Point {
  readonly kind: "choice";
  readonly site: string;
  readonly value: Value;
}

/** The task at site `by`, or else the entry itself, waits for these tasks. */
export interface Join extends Point {
  readonly kind: "join";
  readonly tasks: readonly string[];
  readonly by?: string;
}

/** A point where other tasks may run, and the numbers that they may change there. */
export interface Pause extends Point {
  readonly kind: "pause";
  /** The path on which the code stopped. After a task that is narrower than the one on which its caller goes on. */
  readonly stopped: Path;
  /** Which code goes on from here: that which stopped, the code that called it, or none. */
  readonly resumes: "itself" | "caller" | "none";
  readonly isInTask: boolean;
  /** The objects that other tasks may have changed meanwhile. */
  readonly changed: readonly Address[];
  readonly shared: readonly SharedNumber[];
}

export interface SharedNumber {
  readonly name: string;
  readonly holder: Address;
  readonly before: MaybeNum;
  readonly after: MaybeNum;
  /** The unknown that facts about `after` belong to. Absent if it cannot have changed. */
  readonly owner?: Term;
}

/** What a place holds, where that `is` a number. */
export interface MaybeNum {
  readonly is: Term;
  readonly number: Num;
}

/** A step, with the loops around it and its place in the order of evaluation. */
export interface Located<T extends Step = Step> {
  readonly step: T;
  readonly loops: readonly Loop[];
  readonly order: number;
}

export function locate(steps: readonly Step[], loops: readonly Loop[] = [], found: Located[] = []): Located[] {
  for (const step of steps) {
    found.push({ step, loops, order: found.length });
    if (step.kind === "loop") locate(step.body, [...loops, step], found);
  }
  return found;
}

export function stepsOfKind<K extends Step["kind"]>(steps: readonly Located[], kind: K): Located<Step & { kind: K }>[] {
  return steps.filter((each): each is Located<Step & { kind: K }> => each.step.kind === kind);
}
