// What the front end hands to the prover: entries, and the globals that they reach.
import type { DataType, TupleType } from "../../runtime/data-type.js";
import type { Label } from "../../runtime/mark-format.js";
import type { EffectTypes, Expr, GlobalId, Span } from "./nodes.js";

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
  /** What may be injected there, for when it has no `init` that can be used. */
  place?: Place;
  /** Each injected function has its own of a `variable`, and each injected object its own of a `field`. */
  perHolder?: "variable" | "field";
  /**
   * For a field or a factory's variable with `init`: how the door reads it, how it knows what `init` made, and whether
   * a subclass could give it another value.
   */
  checked?: { step?: Step; first?: Mark; isOverridable?: boolean };
  /** For a class that code which is not read may hold. */
  held?: Mark;
  /** For a class: the program may freeze or seal it, its prototype or an instance. */
  isLocked?: boolean;
  /** It stands for the getter of a property in the entry's arguments, which a read of the property calls. */
  isGetter?: boolean;
  /** For a field that is not `#private`. */
  key?: string;
  /** For a field of an object that may have been given accessors, so that any use of it may run unknown code. */
  mayBeAccessor?: true;
  /** It can be assigned, and is a property of its module's or namespace's object, under whatever name. */
  isExportedVariable?: true;
  /** For the `this` of a static method. */
  receiverOf?: Mark;
  /** With `inert`: how the door reads it, and whether only its declared type says that it is data. */
  data?: { step?: Step; isBelieved?: boolean };
  /** For a constant of a trusted layer: the effects in it, as its type has them. */
  effects?: (EffectTypes & { path: string[] })[];
  /** With `init`, if another package could get at a part of it: how much of it the door must watch. */
  exposed?: Label["reach"];
  /** The same for a function in it, which matters only to a proof that looks into functions. */
  exposesFunction?: boolean;
  /** For the global that stands for the platform. No IR uses any of these. */
  replaced?: Replacement[];
  /** For the global that stands for the program's entries. */
  entries?: Pick<Entry, "callee" | "receiver" | "params" | "span">[];
  /** In the evaluator's copy for one holder: the key of that. */
  holder?: string;
  /** Its declared type. It is not believed. */
  type: DataType;
  /** Whatever it holds is data: reading it, to any depth, runs no code. See `data` for what the door adds. */
  inert: boolean;
  span: Span;
}

/** A member of a built-in that the program writes: any member, without a `key`. `globalThis` is the empty `owner`. */
export interface Replacement {
  owner: string;
  key?: string;
  /** What is put there cannot act, so it matters only to code that names it. */
  isQuiet?: boolean;
  span: Span;
}

/** Somewhere that holds code from before the run. The door checks that it holds one of the candidates. */
export interface Place {
  /** How the door gets to it. Absent if it can be reassigned, and then every candidate is `unread` or primitive. */
  step?: Step;
  candidates: Candidate[];
}

export type Step =
  /** `name` is a key of `Places`. */
  | { kind: "field"; name: string }
  | { kind: "variable"; name: string }
  | { kind: "constant"; mark: Mark }
  | { kind: "argument" };

export type Candidate =
  | { kind: "absent" }
  | { kind: "primitive" }
  /** An effect or an adopted client; or else a plain object, whose members are places. */
  | { kind: "effect" | "record"; value: Expr }
  | { kind: "builtin"; value: Expr; name: string }
  /** An object of a library, by its declared type `name`. `value` is `unread`, or comes from the library's model. */
  | { kind: "library"; value: Expr; name: string }
  /** One of a modelled library that is not `effectFree`, which the door checks to be as the model has it. */
  | { kind: "modelled"; value: Expr; name: string }
  /** `marks` are those of the class, and then of its ancestors. */
  | { kind: "instance"; value: Expr; marks: Mark[] }
  | { kind: "method"; value: Expr; mark: Mark; name: string }
  | { kind: "function"; value: Expr; mark: Mark; sees: Visible }
  | { kind: "unreadable"; construct: string; instead: string };

/** The variables of enclosing functions, and the `this`, that can be named at some point of the code. */
export type Visible = { id: GlobalId }[];

/** Code that the emitter must mark, for the door to know it by `id`. */
export interface Mark {
  kind:
    | "class"
    | "function"
    | "constant"
    | "variable"
    // The initialiser of a field or of a factory's variable, each time that it is evaluated.
    | "first"
    // A moment, as a module loads: beside a statement, or when an expression has first been evaluated.
    | "before"
    | "after"
    | "during"
    // A value that must stay as it is: at `path` from the name at `span`, or from CommonJS's `exports`.
    | "kept"
    | "export";
  id: string;
  /** For a `variable`, whose `span` is its name: the property of it that is meant. */
  member?: string;
  span: Span;
  path?: string[];
  reach?: Label["reach"];
}

/** An import that a proof followed to a source file. Both paths are absolute. */
export interface Followed {
  importer: string;
  specifier: string;
  file: string;
}

/** A read of a global that a proof rests on. */
export interface Read {
  id: GlobalId;
  at: Span;
  /** What was getting its value, unless the run itself made the read. */
  during?: Span;
  /** The proof looked at a property of some function. */
  isIntoFunctions?: boolean;
}

/** `readers` names the variables or `#private` fields that the door reads through the mark. */
export type Marked = Mark & { readers: string[] };

/** With `calls`, `expr` is a function of the entry's arguments, which gives an array of just those. */
export interface Guarantee {
  expr: Expr;
  text: string;
  span: Span;
  calls?: ContractCall[];
}

/** The text of an argument has the entry's own names for its parameters. `uses` are what its other names stand for, in order. */
export interface ContractCall {
  callee: Expr;
  text: string;
  span: Span;
  args: { text: string; uses: Expr[] }[];
}

export interface Entry {
  /** `payBill`, or `Billing.payOverdue`. */
  name: string;
  /** Of the name; or of the `guaranteed` call where there is none. */
  span: Span;
  /** In source order. Their expressions mention only globals; any other variable lowers to `unsupported`. */
  guarantees: Guarantee[];
  /** The function that a run calls. Variables of enclosing functions appear in it as globals. */
  callee: Expr;
  /** Its `this`, for a method. */
  receiver?: Expr;
  sees: Visible;
  params: TupleType;
  /** One for each of `params.elements`, then one for `params.rest`. */
  paramNames: string[];
  /** Set when the guarantee cannot be tied to one entry. `message` says why, and gives the fix. */
  malformed?: { message: string; span: Span };
}

/** The built-ins that are modelled in TypeScript. */
export interface Prelude {
  /** By the name of the built-in, such as `Array.prototype.map` or `new Set`. */
  exports: Record<string, GlobalId>;
  globals: Record<GlobalId, Global>;
}
