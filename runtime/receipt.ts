// The receipt: what the compiler hands to the runtime for each proved entry.
//
// It is embedded as ONE TRAILING STRING ARGUMENT that holds `encodeReceipt(receipt)`. A string literal needs no
// import, and no minifier renames anything inside one.
//
//   guaranteed([a(), b()], fn)    becomes    guaranteed([a(), b()], fn, "<receipt>")
//
//   @guarantee(a(), b())          becomes    @guarantee(a(), b(), "<receipt>")
//   @guarantee(c())                          @guarantee(c())
//   method() {}                              method() {}
//
// If the door has to see variables around the entry, an object of functions that read them follows the receipt.
//
// Of a stack, only the FIRST (topmost) `@guarantee` gets it, under either kind of decorator. `contracts` lists the
// whole stack in source order: here a, b, c. An entry that is not proved is emitted unchanged.
import type { DataType, ObjectType, Reading, TupleType } from "./data-type.js";
import { canonicalJson, type Datum } from "./datum.js";

export const RECEIPT_VERSION = 2;

/** Version 1 differs only in the fields that it lacks, and in `injected`. */
export const RECEIPT_VERSIONS = [1, RECEIPT_VERSION] as const;

/** JSON-serialisable. Holds no timestamp and no absolute path, so that builds are reproducible. */
export interface Receipt {
  version: (typeof RECEIPT_VERSIONS)[number];
  /** The version of the package that made the proof. */
  prover: string;
  /** `file` is relative to the tsconfig, with forward slashes. */
  entry: { file: string; name: string };
  /** The stated guarantees, in source order. They must equal the contracts that the entry is given at run time. */
  contracts: ReceiptContract[];
  /** What layers required of the entry. A record only: the runtime monitors what the loaded layers require. */
  policies: ReceiptContract[];
  /** The only effects that a run may call. Arguments are checked against `params`, or else against `sites`. */
  effects: { name: string; params: TupleType; result?: Result; async?: true; sites?: CallSite[] }[];
  /** The names that the proof looked up on data of no known type. In a client's result none may lead to a function. */
  untyped?: string[];
  /** The adopted clients that the entry can call, and that code outside any run may call too. */
  outsideRuns?: string[];
  /** Constant identifiers to resolve when a run opens. `word` is the key in the effect's `identifiers`. */
  preflight: { effect: string; word: string; id: string }[];
  /**
   * The entry's parameters, as far as the proof read them. A run is refused unless its arguments fit. Each part of kind
   * "effect" must be that effect, and each in `door.arguments` as that says.
   */
  takes?: { params: TupleType; names: string[]; untyped?: Reading };
  /** Version 1 only: the types of the entry's parameters and of its `this`, if they hold effects. */
  injected?: { params?: TupleType; self?: ObjectType };
  /** What the proof took to be injected. A run is refused unless that is what is there. */
  door?: Door;
  /** What must have been set in time as modules loaded, where their text does not show that. */
  order?: Order[];
  /** The marked values that other packages could change. A run is refused if one has. */
  unchanged?: string[];
  /** SHA-256, in hex, of the code and layers that the proof read, keyed by a name for each. */
  digests: Record<string, string>;
  assumptions: string[];
  warnings: { kind: string; message: string }[];
  /** Ed25519 over `signedBytes(receipt)`, in base64. */
  signature?: string;
}

/** What an effect gives, as far as the proof read it. */
export interface Result {
  type: DataType;
  /** The entry's code drops it at every call. */
  isIgnored?: true;
  /** Its declared type has functions in it, which no copy has. */
  holdsCode?: true;
}

/** The types of one call of an adopted client's method, or of a scope, as far as the proof read them. */
export interface CallSite {
  params: TupleType;
  result: DataType;
  async: "yes" | "no" | "maybe";
  /** The name under which its result, which could act, is adopted in turn. */
  gives?: string;
  /** What its callback is handed: data of a type, or a client that is adopted under a name. */
  hands?: (DataType | string)[];
  /** The position of an argument whose properties the client updates. */
  updates?: number;
}

/** The marked moment `set` came first: `before` another, or else before the run, `once` a third has come at all. */
export interface Order {
  /** Of what is set. */
  name: string;
  set: string;
  before?: string;
  once?: string;
}

export interface Door {
  /** The entry's `this`, and the variables of the functions around it. */
  variables?: Places;
  /** Module constants, by id. */
  constants?: Places;
  /** Parts of the arguments, by the `global` of their types in `takes.params`. */
  arguments?: Places;
  /** The classes that libraries hold, whose members must be as they were written. */
  classes?: string[];
  /** The names that the proof looked up on classes of the program. */
  members: string[];
  /** It may rest on any other member too. */
  everyMember?: boolean;
  /** What it read of the places that hold `data`. */
  data?: Reading;
}

/** What may be in each place: `.name` for a property, or else the name of a variable or a `#private` field. */
export type Places = Record<string, Occupant[]>;

export type Occupant =
  /** `data` is of no known type. */
  (
    | { kind: "absent" | "primitive" | "record" | "data" }
    | { kind: "constant"; value: string | number | boolean | null }
    /** An `effect` may be an adopted client. A `library` object is any that is not the program's, and `name` is its type. */
    | { kind: "effect" | "builtin" | "library" | "modelled"; name: string }
    /** A `class` may be a subclass. A `first` is what an initialiser made, unchanged. */
    | { kind: "function" | "instance" | "class" | "first"; id: string }
    /** Or a getter, of the class `id`. */
    | { kind: "method"; id: string; name: string }
  ) & {
    places?: Places;
    /** The proof relied on a field that a subclass could have set otherwise. */
    isExact?: boolean;
    /** Its class extends one of `effectFree` code. */
    extendsUnread?: true;
    /** It was looked at whole, and taken to have just these properties. */
    keys?: string[];
    /** The properties that it took to be writable. */
    writes?: string[];
  };

/** A `subset` or a `superset` is of lists whose items are all of the stated list's type, or else strings. */
export const TIGHTER = ["lower", "higher", "subset", "superset"] as const;
export type Tighter = (typeof TIGHTER)[number];

export interface ReceiptContract {
  /** The registered name; `unconstrained` and `onlyEffects` for those two. */
  name: string;
  /** `toDatum` of each argument as passed: no default is filled in. The order of an object's keys does not matter. */
  args: Datum[];
  /** A digest of the code that builds its claims. */
  definition?: string;
  /** For each argument, the way in which it gives a claim that implies the other, if the build could show one. */
  tighter?: (Tighter | null)[];
  /** The guarantee in words. */
  says?: string;
  /** The layers' reasons, if it compares an identifier whose misses are tolerated. */
  intentOnly?: string[];
  /** Set if all of it, or a part, is a limit across runs. The ledger enforces that, and no proof does. */
  enforced?: "all" | "part";
  /** It is about where information goes, at least in part. That is proved, and no monitor backs it up. */
  unmonitored?: true;
}

/** The text to embed. The emitter still has to write it as a string literal. */
export function encodeReceipt(receipt: Receipt): string {
  return canonicalJson(receipt);
}

/**
 * What a signature covers: every other field, after a prefix that no other signed format starts with.
 * To sign: `sign(null, signedBytes(receipt), privateKey).toString("base64")`.
 */
export function signedBytes(receipt: Receipt): Uint8Array {
  return Buffer.from(`ts-surety receipt\n${canonicalJson({ ...receipt, signature: undefined })}`);
}
