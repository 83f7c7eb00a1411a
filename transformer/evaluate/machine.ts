// The evaluator's registers, and its control flow: branching, jumping and joining.
//
// Sound because no run is ever dropped. A branch evaluates both sides, and control that leaves early is kept as a
// jump until its destination joins it. The two ways to end a path, `refuse` and `narrow`, say so.
import type { EffectTypes, Expr, GlobalId, LocalId, Span } from "../ir/nodes.js";
import type { Program } from "../ir/program.js";
import { LIMITS } from "../limit.js";
import { key, not } from "../smt/logic.js";
import {
  applyNamed,
  constant,
  FALSE,
  fresh,
  type Sort,
  type SymbolOptions,
  type Term,
  TRUE,
  ZERO,
} from "../smt/term.js";
import { Heap } from "./control/heap.js";
import { Path } from "./control/path.js";
import type { Refinements } from "./control/refinements.js";
import type { Activation, Task } from "./control/stack.js";
import { isLive, joinAll, type Jump, type Outcome, type State } from "./control/state.js";
import { Reads } from "./data/reads.js";
import type { ClaimCall } from "./effects/claims.js";
import type { Stating } from "./effects/stating.js";
import { Injected } from "./injection/holders.js";
import { GlobalReads } from "./language/global-reads.js";
import type { Mode, Schedule } from "./mode.js";
import type { Load } from "./load.js";
import type { Gap, Loop, Point, Step } from "./trace.js";
import { listOf } from "./values/lists.js";
import { OBJECT_PROTOTYPE } from "./values/shapes.js";
import type { Address, Alt, Ambient, Binding, HeapObject, Key, List, RegionObject, Value } from "./values/types.js";
import { literal, NOTHING, only } from "./values/value.js";

/** Regions that are not on the heap. */
export const REGIONS = {
  /** Copies that nothing changes. */
  frozen: -1,
  /** What unread code made or was handed. It may hold functions, and changes at each havoc. */
  escaped: -2,
  /** Data that was there before the run. It changes at each havoc. */
  outside: -3,
  /** A second view of objects that one task handed to another. Every read of it is arbitrary. */
  shared: -4,
} as const;

/** Why no effect may be called in a constant's initialiser. */
export const WHILE_LOADING = "while a module loads";
/** Or in a function that states guarantees. */
export const WHILE_STATING = "while guarantees are stated";

/** Where evaluation made a value arbitrary. `why` follows that place in a sentence. */
export interface Loss {
  readonly span: Span;
  readonly why: string;
  readonly isHavoc?: boolean;
}

/** The name of each error's handle. */
export const THROWN = "thrown";
const OPEN_IDENTITY = "open identity";

/** Whether the object with this identity may be one that has another. */
export const isOpenIdentity = (identity: Term): boolean => identity.symbol?.name === OPEN_IDENTITY;

/** One call of a function. */
export interface Frame {
  /** Also the target of its `return`s. */
  readonly env: Map<LocalId, Binding>;
  readonly labels: Map<LocalId, object>;
  readonly inPrelude: boolean;
  /** Whether whatever it returns here is awaited at once. */
  returnIsAwaited: boolean;
  /** How many tests with a known answer have passed over a jump. */
  decisions: number;
  readonly onYield?: (value: Value) => void;
}

/** The parts of the evaluator that call back into the rest of it. */
export interface Semantics {
  evaluate(m: Machine, expr: Expr, frame: Frame): Value;
  call(m: Machine, callee: Value, self: Value, args: List, awaited?: boolean): Value;
  /** A property of a built-in function, a token or an instance of a built-in class, unless it is an ordinary one. */
  builtinProperty(m: Machine, holder: Alt, key: Key | undefined): Value | undefined;
  readGlobal(m: Machine, id: GlobalId): Value;
  writeGlobal(m: Machine, id: GlobalId, value: Value): void;
}

type Contents<T = HeapObject> = T extends HeapObject ? Omit<T, "site" | "identity" | "escaped"> : never;

const nodeIds = new WeakMap<object, number>();
let nodeCount = 0;

export class Machine {
  state: State = { path: new Path(), heap: new Heap(), time: ZERO, havoc: ZERO, suspended: false, unjoined: [] };
  jumps: Jump[] = [];
  trace: Step[] = [];
  /** The counters of the loops being summarised. */
  scope: readonly Term[] = [];
  tasks: Task[] = [];
  activations: Activation[] = [];
  /** The last place in the user's code that evaluation passed. */
  span: Span = { file: "", start: 0, length: 0, line: 1, column: 1 };
  /** Completes "a call of an effect ...", where none may be called. */
  effectsForbidden: string | undefined;
  /** The initialiser that is being evaluated, and those of the constants that have been accepted. */
  loading: Load | undefined;
  /** For one run on a schedule. What is evaluated off to its side has none. */
  schedule: Schedule | undefined;
  readonly globalReads = new GlobalReads();
  readonly loads = new Map<GlobalId, Load>();

  /** Tallies, compared before and after a piece of code to see what it did. */
  readonly count = { steps: 0, nesting: 0, awaits: 0, forks: 0, decisions: 0, narrowings: 0, classTests: 0 };
  /** A search for one run gives up much sooner. */
  readonly stepLimit: number;
  nextAddress = 0;
  /** What `nextAddress` was when a task last began or ended. */
  latestTask = 0;
  /** Objects that never change: the values of constants, and copies. */
  readonly statics = new Map<Address, HeapObject>();
  /** Each global that has been read: its constant value, or else the gap in its initialiser, if any. */
  readonly globals = new Map<GlobalId, Value | Gap | undefined>();
  readonly injected = new Injected();
  /** Set while an injected object, or something that it holds, is made: that may be the same object as another. */
  mayAlias = false;
  /** The addresses that belong to constants that have been accepted. */
  readonly constants = new Set<Address>();
  /** For each region, the address of the exact copy of each object that was written to. */
  readonly copies = new Map<Address, Map<string, Address>>();
  /** What suspended tasks may yet read, and the sites of the objects that they read it through. */
  readonly watched = new Map<Address, { keys: Set<Key>; through: Set<string> }>();
  /** The objects that other tasks are known to write to, each as it was before its first write. */
  readonly raced = new Map<Address, HeapObject | undefined>();
  /** The path on which each object was made. */
  readonly births = new Map<Address, Path>();
  /** The objects that can be seen in the shared region. */
  readonly shared = new Set<Address>();
  /** The identities of the escaped functions that are being checked. */
  readonly onTrial = new Set<Term>();
  /** The kinds of symbol that have been used as a key. */
  readonly symbolKeys = new Set<"known" | "unknown">();
  /** How many classes have been made with each private name. */
  readonly privateNames = new Map<Key, number>();
  /** In one run: the properties of each match, besides its elements. */
  readonly matches = new Map<Address, ReadonlyMap<Key | undefined, Value>>();
  readonly writeLog: Address[] = [];
  readonly loops: Loop[] = [];
  readonly reads = new Reads();
  /** By name, for the effects that generic functions made. */
  readonly effectTypes = new Map<string, EffectTypes>();
  readonly claimCalls: ClaimCall[] = [];
  /** For each function that states guarantees. */
  readonly stated = new Map<Expr, Stating>();
  /** For messages only: how the program writes each argument of a contract that varies from run to run. */
  readonly spelt = new Map<Value, string>();
  readonly assumptions = new Set<string>();
  /** For messages only: by the handle of the value, and by the address of each object that has escaped. */
  readonly losses = new Map<Term | Address, Loss>();
  /** For messages only: the variable that an object is, or was first put in. */
  readonly names = new Map<Address, string>();
  /** Where each effect, contract and state that has been met was declared, by kind and name. */
  readonly declared = new Map<string, Span>();

  /** The entry's parameters; what the run has assigned to globals; and what it has written to `Object.prototype`. */
  readonly parameters: Address;
  readonly assigned: Address;
  readonly pollution: Address;
  readonly initialHeap: Heap;
  readonly program: Program;

  constructor(
    program: Program,
    readonly semantics: Semantics,
    readonly refinements: Refinements,
    readonly mode: Mode,
  ) {
    this.program = { global: (id) => this.injected.resolve(program, id) };
    this.stepLimit = mode.rounds === undefined ? LIMITS.steps : Math.max(LIMITS.steps / 20, 2 * (mode.steps ?? 0));
    this.parameters = this.allocateRegion("parameters");
    this.assigned = this.allocate("globals", { kind: "record", props: new Map(), proto: { kind: "null" } });
    this.pollution = this.allocate("pollution", { kind: "record", props: new Map(), proto: { kind: "null" } });
    this.initialHeap = this.state.heap;
  }

  get alive(): boolean {
    return isLive(this.state);
  }

  /** `process.env` is mere data to a module that is loading. */
  seesAsData(alt: Ambient): boolean {
    return alt.is === "process.env" && this.effectsForbidden === WHILE_LOADING;
  }

  update(fields: Partial<State>): void {
    this.state = { ...this.state, ...fields };
  }

  here(): Point {
    return { path: this.state.path, scope: this.scope, heap: this.state.heap, span: this.span };
  }

  /** Names a place in the code. A node of the prelude is named together with the user's call that led to it. */
  site(node?: object, inPrelude = true): string {
    if (node && !nodeIds.has(node)) nodeIds.set(node, nodeCount++);
    const { file, start, length } = this.span;
    return `${node ? nodeIds.get(node) : ""}${inPrelude ? `@${file}:${start}+${length}` : ""}`;
  }

  // ---- Unknowns

  fresh(name: string, sort: Sort, options?: SymbolOptions): Term {
    return fresh(name, sort, this.scope, options);
  }

  readonly coin = (): Term => this.fresh("coin", "Bool");

  handle(name = "value"): Term {
    return this.fresh(name, "Int", { role: "handle" });
  }

  /** Notes why nothing is known of `subject`. The first reason stands. */
  lose<T extends Term | Address>(subject: T, why: string, more?: Partial<Loss>): T {
    if (!this.losses.has(subject)) this.losses.set(subject, { span: this.span, why, ...more });
    return subject;
  }

  /** Differs from every other identity, including its own in another round of a loop, unless `mayAlias`. */
  identity(mayAlias = this.mayAlias): Term {
    if (mayAlias) return applyNamed(OPEN_IDENTITY, "Int", [constant(this.nextAddress++), ...this.scope]);
    return key(`object ${this.nextAddress++}`, this.scope);
  }

  // ---- The heap

  allocate(site: string, contents: Contents): Address {
    const address = this.nextAddress;
    this.put(address, { ...contents, site, identity: this.identity(), escaped: FALSE });
    this.births.set(address, this.state.path);
    if (this.refinements.interference.has(site)) this.raced.set(address, undefined);
    return address;
  }

  allocateRegion(site: string, twins = false): Address {
    return this.allocate(site, { kind: "region", weakUpdates: new Map(), added: listOf([]), twins, stamp: ZERO });
  }

  holdsTwins(region: Address): boolean {
    return (this.peek(region) as RegionObject | undefined)?.twins === true;
  }

  newList(list: List, site = this.site()): Value {
    return only({ kind: "ref", address: this.allocate(`list ${site}`, { kind: "list", list }) });
  }

  newRecord(props: Iterable<readonly [Key, Value]>, site = this.site(), proto = OBJECT_PROTOTYPE): Value {
    const address = this.allocate(`record ${site}`, { kind: "record", props: new Map(props), proto });
    return only({ kind: "ref", address });
  }

  /** Raw access. Code that stands for a read or a write by the program goes through memory.ts. */
  peek(address: Address): HeapObject | undefined {
    return address < 0 ? undefined : (this.state.heap.get(address) ?? this.statics.get(address));
  }

  put(address: Address, object: HeapObject | undefined): void {
    this.update({ heap: this.state.heap.set(address, object) });
  }

  // ---- Control

  call(callee: Value, self: Value, args: List, awaited = false): Value {
    return this.semantics.call(this, callee, self, args, awaited);
  }

  simplify(formula: Term): Term {
    return this.state.path.simplify(formula);
  }

  branch(condition: Term, then: () => Value | void, otherwise: () => Value | void = () => {}): Value {
    if (!this.alive) return NOTHING;
    const test = this.simplify(condition);
    if (test === TRUE || test === FALSE) return (test === TRUE ? then() : otherwise()) ?? NOTHING;
    const before = this.state;
    const side = (assumed: Term, body: () => Value | void): Outcome => {
      this.state = { ...before, path: before.path.assume(assumed) };
      const value = (this.alive && body()) || NOTHING;
      return { state: this.state, value };
    };
    return this.resume([side(test, then), side(not(test), otherwise)]);
  }

  /** Goes on from whichever of the outcomes is reached. */
  resume(outcomes: readonly Outcome[]): Value {
    const joined = joinAll(outcomes);
    this.state = joined?.state ?? { ...this.state, path: Path.DEAD };
    return joined?.value ?? NOTHING;
  }

  jump(jump: Omit<Jump, "state">): Value {
    if (this.alive) this.jumps.push({ ...jump, state: this.state });
    this.update({ path: Path.DEAD });
    return NOTHING;
  }

  /** Runs `body`, and takes out the jumps that it made and that `wanted` accepts. */
  intercept(wanted: (jump: Jump) => boolean, body: () => Value | void): { normal: Outcome; jumps: Jump[] } {
    const start = this.jumps.length;
    const value = body() ?? NOTHING;
    const jumps: Jump[] = [];
    for (const jump of this.jumps.splice(start)) (wanted(jump) ? jumps : this.jumps).push(jump);
    return { normal: { state: this.state, value }, jumps };
  }

  /** Runs `body`, and goes on from its end or from any `leave` of `target`. */
  landing(target: object, body: () => Value | void): Value {
    const { normal, jumps } = this.intercept((jump) => jump.target === target, body);
    return jumps.length > 0 ? this.resume([...jumps, normal]) : normal.value;
  }

  /** What a built-in or an effect throws. A search for one run takes it to be a plain Error. */
  someError(): Value {
    if (this.mode.rounds === undefined)
      return only({ kind: "any", handle: this.handle(THROWN), region: REGIONS.escaped });
    return this.newRecord([["message", literal("failed")]], "error", { kind: "builtin", name: "Error.prototype" });
  }

  fail(): Value {
    return this.jump({ kind: "throw", value: this.someError() });
  }

  failIf(condition: Term): void {
    this.branch(condition, () => this.fail());
  }

  /** For a computation that is not modelled. A search for one run takes it to succeed. */
  mayFail(): void {
    if (this.mode.rounds === undefined) this.failIf(this.coin());
  }

  /** Keeps only the runs on which `condition` holds: the others never get past this point. */
  narrow(condition: Term): void {
    const path = this.state.path.assume(condition);
    if (path !== this.state.path) this.count.narrowings++;
    this.update({ path });
  }

  /** Ends the path, and with it the proof, unless the path is later shown to be impossible. */
  refuse(construct: string, instead: string, verdict: Gap["verdict"] = "unsupported"): Value {
    const message =
      verdict === "malformed" ? `${construct} ${instead}` : `The prover cannot follow ${construct}. ${instead}`;
    if (this.alive) this.trace.push({ kind: "gap", verdict, message, ...this.here() });
    if (this.mode.pastObstacles && this.effectsForbidden !== WHILE_LOADING) {
      const value = only({ kind: "any", handle: this.handle(), region: REGIONS.escaped });
      return this.jump({ kind: "leave", target: this.mode, value });
    }
    this.narrow(FALSE);
    return NOTHING;
  }

  /** Returns a function that undoes everything but refinements and allocations since now. */
  checkpoint(): () => void {
    const { state, scope, trace, span } = this;
    const [jumps, steps, narrowings] = [this.jumps.length, trace.length, this.count.narrowings];
    return () => {
      Object.assign(this, { state, scope, trace, span });
      this.jumps.length = jumps;
      trace.length = steps;
      this.count.narrowings = narrowings;
    };
  }

  /** Evaluates `body` off to the side of the run, from `point`, where no effect may be called. */
  aside<T>(point: Point, why: string, body: () => T): { result: T; end: State; trace: Step[]; jumps: Jump[] } {
    const { state, jumps, trace, scope, tasks, activations, span, effectsForbidden, schedule } = this;
    const { narrowings, awaits, forks } = this.count;
    const start: State = { ...state, path: point.path, heap: point.heap, suspended: false, unjoined: [] };
    Object.assign(this, { state: start, jumps: [], trace: [], scope: point.scope, tasks: [], activations: [] });
    Object.assign(this, { span: point.span, effectsForbidden: why, schedule: undefined });
    this.update({ havoc: this.handle() });
    const outcome = { result: body(), end: this.state, trace: this.trace, jumps: this.jumps };
    Object.assign(this, { state, jumps, trace, scope, tasks, activations, span, effectsForbidden, schedule });
    Object.assign(this.count, { narrowings, awaits, forks });
    return outcome;
  }
}
