// The evaluator's picture of JavaScript values. Only types: they refer to one another, so they live together.
import type { DataType } from "../../../runtime/data-type.js";
import type { ClassExpr, Fn, GlobalId, LocalId, Span } from "../../ir/nodes.js";
import type { Term } from "../../smt/term.js";

export type Address = number;
/** Private names are symbols too. */
export type Key = string | symbol;

/** A double. An infinity is 2^1024 in size; `real` means nothing when `nan` holds; zero's sign is not tracked. */
export interface Num {
  readonly nan: Term;
  readonly real: Term;
}

/** On any run that gets here, exactly one of the guards holds, and the value is that alternative. */
export type Value = readonly { readonly guard: Term; readonly alt: Alt }[];

export type Alt = Plain | Symbolic;

/** The alternatives that hold no term. */
export type Plain =
  /** A `hole` is a missing element or property; `unset` is a variable before its declaration. */
  | { readonly kind: "undefined" | "null" | "hole" | "unset" }
  /** Any bigint: they are not told apart. */
  | { readonly kind: "bigint" }
  | { readonly kind: "symbol"; readonly key: symbol }
  | { readonly kind: "regexp"; readonly source: string; readonly flags: string }
  | Ref
  | { readonly kind: "builtin"; readonly name: string }
  /** What a computed key can find on `Object.prototype` or another built-in one; or, if `deep`, anything found from that. */
  | { readonly kind: "inherited"; readonly from: "Object" | "another" | "deep" }
  | Ambient
  | Token
  /** In a property only: the property is this global. */
  | { readonly kind: "field"; readonly global: GlobalId };

export type Symbolic =
  | { readonly kind: "boolean" | "string"; readonly term: Term }
  | ({ readonly kind: "number" } & Num)
  | Data
  /** Plain data of any kind, not yet split by kind. */
  | { readonly kind: "any"; readonly handle: Term; readonly region: Address }
  | Closure
  | Pending
  /** In a property only. */
  | { readonly kind: "accessor"; readonly get?: Closure; readonly set?: Closure };

/** An object that could act unseen. It can be held and passed on, and any use of it is unsupported. */
export interface Ambient {
  readonly kind: "ambient";
  readonly construct: string;
  readonly instead: string;
  /** But for the few uses of these that effects/environment.ts follows. */
  readonly is?: "process" | "process.env";
}

/** One particular object, made by the code that was evaluated. */
export interface Ref {
  readonly kind: "ref";
  readonly address: Address;
}

/** An object that is known only by its shape. It may be the same object as any other in its region. */
export interface Data {
  readonly kind: "data";
  readonly shape: ObjectShape;
  readonly handle: Term;
  readonly region: Address;
}

/** A variable's cell, or the value of one that cannot change. */
export type Binding = Address | Value;

export interface Closure {
  readonly kind: "closure";
  readonly fn: Fn;
  readonly env: ReadonlyMap<LocalId, Binding>;
  readonly identity: Term;
}

/** A promise, with its whole future. */
export interface Pending {
  readonly kind: "promise";
  readonly identity: Term;
  readonly settles: Term;
  readonly fulfils: Term;
  readonly value: Value;
  readonly error: Value;
  /** No later than when it settles. */
  readonly time: Term;
  /** The sites of the tasks that awaiting it waits for. */
  readonly tasks: readonly string[];
}

/** Something that `ts-surety` made: an effect, a contract, a claim. `meaning` belongs to evaluate/effects. */
export interface Token {
  readonly kind: "token";
  readonly id: string;
  readonly meaning: object;
}

// ---- The heap

export interface List {
  readonly length: Term;
  /** The first elements. Those at or past `length` mean nothing. */
  readonly items: readonly Value[];
  /** The elements after `items`, in terms of `INDEX`. Without it, `length` is at most that of `items`. */
  readonly rest?: Value;
  /** Stays the same object while elements are only appended. */
  readonly prefix: object;
  /** Stays the same object while elements are only removed or reordered. They are then among those of `whole`. */
  readonly pool: { readonly whole?: List };
}

interface Allocated {
  /** Names the code that made it, the same in every pass. */
  readonly site: string;
  readonly identity: Term;
  /** When code that is not read has hold of it, so that nothing is known of its contents. */
  readonly escaped: Term;
  /** This is a copy of an object of a region, which is exact `when` that holds. */
  readonly copy?: { readonly of: Data; readonly when: Term };
}

export interface Cell extends Allocated {
  readonly kind: "cell";
  readonly value: Value;
  readonly mutable: boolean;
}

export interface RecordObject extends Allocated {
  readonly kind: "record";
  readonly props: ReadonlyMap<Key, Value>;
  /** Every string key that is not in `props`, in terms of `NAME`; `count` is at least how many there are. */
  readonly more?: { readonly value: Value; readonly count: Term };
  readonly proto: Plain;
  /** The keys that may not be enumerable. */
  readonly hidden?: readonly Key[];
  /** The order of `props` may not be that of the real object. */
  readonly unordered?: boolean;
  /** Makes it a class. */
  readonly class?: { readonly node: ClassExpr; readonly construct?: Closure; readonly fields?: Closure };
  /** For a class of a library model, and its prototype. */
  readonly model?: ClassExpr["model"];
  /** Keys whose lookup may find something that the prover did not read. */
  readonly overridden?: ReadonlyMap<Key, Span>;
}

export interface ListObject extends Allocated {
  readonly kind: "list";
  readonly list: List;
}

/** A Set or a Map. A deleted key leaves a hole, as in the specification, so iteration is live. */
export interface TableObject extends Allocated {
  readonly kind: "table";
  readonly of: "Set" | "Map";
  readonly keys: List;
  /** These two are in terms of `KEY`. An absent key has a negative position, and its value is a hole. */
  readonly position: Term;
  readonly value: Value;
  readonly size: Term;
}

export interface GeneratorObject extends Allocated {
  readonly kind: "generator";
  readonly closure: Closure;
  readonly self: Value;
  readonly args: List;
  readonly started: Term;
}

/** What has been written to the objects of a region. Any of them may have been the one written to. */
export interface RegionObject extends Allocated {
  readonly kind: "region";
  readonly weakUpdates: ReadonlyMap<Key, Shape>;
  /** Every value that has been put into one of its lists, as long as each is known. */
  readonly added?: List;
  /** Its objects are new, but their handles may also name others with the same contents, as a clone's does. */
  readonly twins?: boolean;
  /** Changes with each write. */
  readonly stamp: Term;
}

export type Container = RecordObject | ListObject | TableObject;
export type HeapObject = Cell | Container | GeneratorObject | RegionObject;

// ---- Shapes: what is still known of a value once its terms are forgotten

export type Shape = readonly Part[];

/** A part without a `region` is in the region of whatever holds it. */
export type Part =
  | { readonly kind: "exact"; readonly alt: Plain }
  | { readonly kind: "boolean"; readonly values?: readonly boolean[] }
  | { readonly kind: "string"; readonly values?: readonly string[] }
  | { readonly kind: "number"; readonly values?: readonly number[]; readonly nan: boolean; readonly integer: boolean }
  | { readonly kind: "any"; readonly region?: Address }
  | { readonly kind: "object"; readonly shape: ObjectShape; readonly region?: Address }
  | { readonly kind: "promise"; readonly value: Shape; readonly error: Shape; readonly tasks: readonly string[] }
  | {
      readonly kind: "closure";
      readonly id: string;
      readonly fn: Fn;
      readonly env: ReadonlyMap<LocalId, Address | Shape>;
    };

/** Shapes of one `origin` are joined; others stay apart. A `declared` one comes from a type, and may be cyclic. */
export type ObjectShape = { readonly origin: string; readonly declared?: boolean; readonly type?: DataType } & (
  | {
      readonly kind: "record";
      readonly props: ReadonlyMap<Key, Shape>;
      readonly more?: Shape;
      readonly proto: Plain;
      readonly hidden?: readonly Key[];
    }
  /** With `items`, a tuple: `required` of them are there, and `element` is for those after them. */
  | { readonly kind: "list"; readonly element: Shape; readonly items?: readonly Shape[]; readonly required?: number }
  | { readonly kind: "table"; readonly of: "Set" | "Map"; readonly key: Shape; readonly value: Shape }
  /** A built-in object with hidden state, such as a Date. `name` is empty if its class is not known. A library's has `methods`. */
  | { readonly kind: "instance"; readonly name: string; readonly methods?: ReadonlyMap<Key, Shape> }
);
