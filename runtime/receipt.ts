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
// Of a stack, only the FIRST (topmost) `@guarantee` gets it, under either kind of decorator. `contracts` lists the
// whole stack in source order: here a, b, c. An entry that is not proved is emitted unchanged.
import type { DataType, ObjectType, TupleType } from "./data-type.js";
import { canonicalJson, type Datum } from "./datum.js";

export const RECEIPT_VERSION = 1;

/** JSON-serialisable. Holds no timestamp and no absolute path, so that builds are reproducible. */
export interface Receipt {
  version: typeof RECEIPT_VERSION;
  /** The version of the package that made the proof. */
  prover: string;
  /** `file` is relative to the tsconfig, with forward slashes. */
  entry: { file: string; name: string };
  /** The stated guarantees, in source order. They must equal the contracts that the entry is given at run time. */
  contracts: ReceiptContract[];
  /** What layers required of the entry. A record only: the runtime monitors what the loaded layers require. */
  policies: ReceiptContract[];
  /** The only effects that a run may call. Arguments are checked against `params`, or else against `sites`. */
  effects: { name: string; params: TupleType; sites?: CallSite[] }[];
  /** The names that the proof looked up on data of no known type. In a client's result none may lead to a function. */
  untyped?: string[];
  /** The adopted clients that the entry can call, and that code outside any run may call too. */
  outsideRuns?: string[];
  /** Constant identifiers to resolve when a run opens. `word` is the key in the effect's `identifiers`. */
  preflight: { effect: string; word: string; id: string }[];
  /**
   * The types of the entry's parameters and of its `this`, if the proof took a part of them to be an effect. A run is
   * refused unless each part of kind "effect" is that effect. The other parts are not checked.
   */
  injected?: { params?: TupleType; self?: ObjectType };
  /** SHA-256, in hex, of the code and layers that the proof read, keyed by a name for each. */
  digests: Record<string, string>;
  assumptions: string[];
  warnings: { kind: string; message: string }[];
  /** Ed25519 over `signedBytes(receipt)`, in base64. */
  signature?: string;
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

export interface ReceiptContract {
  /** The registered name; `unconstrained` and `onlyEffects` for those two. */
  name: string;
  /** `toDatum` of each argument as passed: no default is filled in. The order of an object's keys does not matter. */
  args: Datum[];
  /** The guarantee in words. */
  says?: string;
  /** The layers' reasons, if it compares an identifier whose misses are tolerated. */
  intentOnly?: string[];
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
