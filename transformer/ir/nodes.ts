// The core language. Everything is an expression, and everything is JSON. A node means what the
// JavaScript construct of the same name means in strict mode, operands evaluated in the order listed.
import type { DataType, TupleType } from "../../runtime/data-type.js";

/** A place in a source file. `file` uses forward slashes and is never absolute; `line` and `column` start at 1. */
export interface Span {
  file: string;
  start: number;
  length: number;
  line: number;
  column: number;
}

/** Names a variable or a label. Unique within one global or entry, and does not depend on what else was lowered. */
export type LocalId = number;

/** Names a top-level declaration, or a field that is treated as one. The same from any checkout path. */
export type GlobalId = string;

export interface Local {
  id: LocalId;
  /** As written; empty for a temporary. */
  name: string;
  /** Whether some `assign` targets it. */
  mutable: boolean;
  /** For the whole-program index only: the id under which a nested entry sees this variable. */
  global?: GlobalId;
}

export type UnaryOperator = "!" | "-" | "+" | "~" | "typeof";
// prettier-ignore
export type BinaryOperator =
  | "+" | "-" | "*" | "/" | "%" | "**" | "&" | "|" | "^" | "<<" | ">>" | ">>>"
  | "===" | "==" | "<" | "<=" | ">" | ">=" | "in" | "instanceof";

export type Argument = Expr | { kind: "spread"; value: Expr; span: Span };

export type Expr =
  // ---- Constants and names
  /** `undefined` when there is no `value`. A number is finite and not -0. */
  | { kind: "literal"; value?: string | number | boolean | null }
  | { kind: "bigint"; digits: string }
  | { kind: "regexp"; pattern: string; flags: string }
  /** A `#name`, used as the key of a `get`, `set`, `invoke`, `in` or member. `id` tells classes apart. */
  | { kind: "private"; id: string }
  /** Throws if the variable has not been through its `initialize`. */
  | { kind: "local"; id: LocalId }
  /** `imported` is set for an export of a library model: its specifier and names, by which a summary finds it again. */
  | { kind: "global"; id: GlobalId; span: Span; imported?: { route: string[]; isDestructured: boolean } }
  /** A global of the platform, such as `Math`, `NaN` or `fetch`; or an import, such as `node:timers/promises.setTimeout`. */
  | { kind: "builtin"; name: string; span: Span }
  /** A function exported by `ts-surety`. `trusted` says whether a trusted layer is what mentions it. */
  | { kind: "api"; name: string; trusted: boolean; span: Span }
  /** Anything imported from `effectFree` code. `source` is the entry of that option which matched. */
  | { kind: "unread"; source: string; span: Span; /** It is called here, and listed under `pure`. */ pure?: boolean }
  /** A primitive of the evaluator. Of source code, only its own prelude and library models can name one. */
  | { kind: "intrinsic"; name: string }
  /** Fails the proof if it is reached. `construct` is a noun phrase; `instead` is a sentence that gives the way out. */
  | {
      kind: "unsupported";
      construct: string;
      instead: string;
      span: Span;
      /** It stands for an export that a library's model does not list. */
      unlisted?: { model: string; member: string };
      imported?: { route: string[]; isDestructured: boolean };
    }

  // ---- Variables
  /** Makes fresh, uninitialised `locals` each time that it runs. Its value is that of the last of `body`. */
  | { kind: "block"; locals: Local[]; body: Expr[] }
  | { kind: "initialize"; id: LocalId; value: Expr }
  /** The value of an assignment, of any kind, is `value`. */
  | { kind: "assign"; id: LocalId; value: Expr; span: Span }
  | { kind: "assignGlobal"; id: GlobalId; value: Expr; span: Span }

  // ---- Operators. `!==` and `!=` are `!` of their opposites.
  | { kind: "unary"; operator: UnaryOperator; operand: Expr; span: Span }
  | { kind: "binary"; operator: BinaryOperator; left: Expr; right: Expr; span: Span }
  | { kind: "logical"; operator: "&&" | "||" | "??"; left: Expr; right: Expr }
  /** ToNumeric of `operand`, plus `by`: the arithmetic of `++` and `--`. A `by` of 0 only converts. */
  | { kind: "step"; operand: Expr; by: -1 | 0 | 1; span: Span }
  /** Joins the ToString of each part. */
  | { kind: "template"; parts: Expr[]; span: Span }

  // ---- Objects
  | { kind: "array"; items: (Argument | { kind: "hole" })[] }
  /** A module's `namespace` may or may not have a prototype, and only an ES module's has its keys in order. */
  | {
      kind: "object";
      members: (Member | { kind: "spread"; value: Expr })[];
      namespace?: "esm" | "commonjs";
      span: Span;
    }
  | { kind: "get"; object: Expr; key: Expr; span: Span }
  | { kind: "set"; object: Expr; key: Expr; value: Expr; span: Span }
  /** Creates an own data property, as a class field does, without running setters. */
  | { kind: "define"; object: Expr; key: Expr; value: Expr; span: Span }
  | { kind: "delete"; object: Expr; key: Expr; span: Span }
  /** The `...rest` of an object pattern. */
  | { kind: "omit"; object: Expr; keys: Expr[]; span: Span }
  /**
   * For an array pattern: a new array of the first `count` items of an iterable, or of all without `count`.
   * With `isInterleaved`, the real pattern does more than declare names while its iterator is open.
   * With `isRepeated`, it stands for going on with an earlier `take`, whose items must still be where they were.
   */
  | { kind: "take"; iterable: Expr; count?: number; isInterleaved?: true; isRepeated?: true; span: Span }
  /** An array of the keys that `for...in` visits. */
  | { kind: "keysIn"; object: Expr; span: Span }

  // ---- Functions and classes
  | { kind: "function"; fn: Fn }
  | ClassExpr
  | {
      kind: "call";
      callee: Expr;
      receiver?: Expr;
      args: Argument[];
      types?: CallTypes;
      isDropped?: boolean;
      span: Span;
    }
  /** `object[key](...args)`. */
  | {
      kind: "invoke";
      object: Expr;
      key: Expr;
      args: Argument[];
      types?: CallTypes;
      isDropped?: boolean;
      /** For the whole-program index only: by its type, the callee is a method of the program, or of an adopted client. */
      injected?: "method" | "client";
      span: Span;
    }
  | { kind: "new"; callee: Expr; args: Argument[]; span: Span }
  /** Runs the constructor of the parent of `home`, a class, on `self`; then the `fields` of `home`. */
  | { kind: "superCall"; home: Expr; self: Expr; args: Argument[]; span: Span }
  /** Looks `key` up from the parent of `home`, a class. */
  | { kind: "superGet"; home: Expr; isStatic: boolean; self: Expr; key: Expr; span: Span }
  | OutsideInstance
  /** What the `AsyncLocalStorage` that is `of` holds now. */
  | { kind: "store"; of: Expr; type: DataType }
  | EffectExpr
  | AdoptExpr

  // ---- Control
  | { kind: "if"; test: Expr; then: Expr; otherwise: Expr }
  /** Its value is `undefined`. `continue` is a `break` of a label around the loop's body. */
  | { kind: "label"; id: LocalId; body: Expr }
  | { kind: "break"; label: LocalId }
  /** Repeats until something jumps out. */
  | { kind: "loop"; body: Expr; span: Span }
  /** `for (const item of iterable)`, with a fresh `item` each time. */
  | { kind: "each"; iterable: Expr; item: Local; body: Expr; awaits: boolean; span: Span }
  | { kind: "return"; value: Expr }
  | { kind: "throw"; value: Expr; span: Span }
  | { kind: "catch"; body: Expr; error: Local; handler: Expr }
  | { kind: "finally"; body: Expr; cleanup: Expr }
  | { kind: "await"; value: Expr; span: Span }
  /** Its value is `undefined`, since only loops and spreads drive generators. `yield*` is an `each` around one. */
  | { kind: "yield"; value: Expr; span: Span };

export type Node<K extends Expr["kind"]> = Expr & { kind: K };

export interface Member {
  /** For `getter` and `setter`, `value` is a `function`. */
  kind: "value" | "getter" | "setter";
  key: Expr;
  value: Expr;
}

export interface Fn {
  name: string;
  /** Bound to the arguments in order. Defaults and patterns are ordinary code at the start of `body`. */
  params: Local[];
  rest?: Local;
  /** Bound to `this`. Arrow functions have none, and capture that of the enclosing function. */
  self?: Local;
  /** The variables of enclosing functions that this one, or one nested in it, mentions. */
  captures: LocalId[];
  /** Its value is dropped: only a `return` gives a result. */
  body: Expr;
  async: boolean;
  generator: boolean;
  /** In a generator or a function that states guarantees: how many expressions at the start of `body`, a block, bind defaults and patterns. */
  bindings?: number;
  /** A method under `@guarantee`, which the runtime may refuse to start. */
  guarded?: boolean;
  /** For the whole-program index only: it does nothing but initialise a static field of its `self`. */
  initializes?: boolean;
  span: Span;
}

export interface ClassExpr {
  kind: "class";
  name: string;
  parent?: Expr;
  /** Absent for the default constructor. */
  construct?: Fn;
  /** Defines the instance's fields on its `self`. Parameter properties are assigned in `construct`. */
  fields?: Fn;
  members: Member[];
  statics: Member[];
  /** The static fields of a top-level class, which outlive a run. Those of a local class are `define`d after it. */
  staticFields: OutsideField[];
  /** The `private` keys of a class that may be made more than once. */
  privates?: Expr[];
  /** The methods and accessors that it replaces, of those that a package's declarations give its parents. */
  overrides?: string[];
  /** For a class of a library model: that model, the entry of `effectFree` for its package, and the fields that it writes. */
  model?: { label: string; unread?: string; fields?: string[]; builtin?: string };
  /** For the whole-program index only: the private and readonly fields, its own and inherited, that have no decorator. */
  kept?: { fields: string[]; statics: string[] };
  /** For the index too: the private members that a decorator has hold of, and `constructor` if it may replace the class. */
  decorated?: Expr[];
  span: Span;
}

/** A property that reads and writes as a global does. `key` is a `literal` or a `private`. */
export interface OutsideField {
  key: Expr;
  global: GlobalId;
}

/** An object that was made before the run: the `this` of an entry, or a top-level instance with state of its own. */
export interface OutsideInstance {
  kind: "outsideInstance";
  /** Its class. Absent for a plain object. */
  of?: Expr;
  /** True for the `this` of a static method: `of` itself, or a subclass. */
  isStatic: boolean;
  fields: OutsideField[];
  /** Methods and accessors that a subclass or an assignment may have replaced. */
  overridden: { key: Expr; by: Span }[];
  span: Span;
}

/** A direct call of `effect(name, body, spec)`. The body is never lowered. */
export interface EffectExpr {
  kind: "effect";
  name: Expr;
  spec: Expr;
  /** Its parameters mention the type parameters of a function around it. */
  isGeneric?: true;
  params: TupleType;
  /** What it returns, or what its promise resolves to. */
  result: DataType;
  /** Whether it returns a promise. `maybe` when its type allows both. */
  async: "yes" | "no" | "maybe";
  trusted: boolean;
  /** A global whose `init` is an array of the top-level `policyFor(...)` calls of this file. */
  policies: GlobalId;
  span: Span;
}

export type EffectTypes = Pick<EffectExpr, "params" | "result" | "async">;

/** A direct call of `adopt(name, client, spec)` or `scope(name, body, spec)`. The client is never lowered. */
export interface AdoptExpr extends Pick<EffectExpr, "name" | "spec" | "trusted" | "policies" | "span"> {
  kind: "adopt";
  as: "adopt" | "scope";
  members: Members;
  /** Whether a scope gives a promise, for a call that has no types of its own. */
  async?: EffectExpr["async"];
}

/** The methods of a client and the objects that lead to them, by its type: a graph that starts at element 0. */
export type Members = { callable: boolean; parts: [name: string, index: number][] }[];

/** An object that could act, which a client returns or hands to a callback. */
export interface GivenClient {
  kind: "client";
  /** It is like the object whose method was called, or the one in its property `part`, or an `argument`; or else new. */
  like?: { part?: string; argument?: number };
  members: Members;
}

/** What a client's declarations say of one call. It means nothing unless the callee turns out to be adopted. */
export interface CallTypes extends Pick<EffectExpr, "params" | "result" | "async"> {
  gives?: GivenClient;
  /** The parameters of its callback. */
  hands?: (DataType | GivenClient)[];
  /** The classes of the program that it may give instances of, where those have accessors or hooks. */
  entities?: Expr[];
  /** The position of an argument that it gives back as its result, and so may have updated. */
  updates?: number;
}
