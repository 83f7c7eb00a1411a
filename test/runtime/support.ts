// Hand-made receipts, so that the runtime is tested with programs that no prover would accept.
import { contract, effect, guaranteed, SuretyError } from "../../runtime/index.js";
import { encodeReceipt } from "../../runtime/receipt.js";
import { toDatum } from "../../runtime/datum.js";
import { unseal } from "../../runtime/registry.js";

let names = 0;
export const fresh = (stem = "test") => `${stem}${++names}`;
export const anEffect = (body, spec?) => effect(fresh("effect"), body, spec);
export const stating = (claim) => contract(fresh("contract"), () => claim)();

export const T = {
  string: { kind: "string" },
  number: { kind: "number" },
  unknown: { kind: "unknown" },
  literal: (value) => ({ kind: "literal", value }),
  union: (...of) => ({ kind: "union", of }),
  array: (element) => ({ kind: "array", element }),
  tuple: (...elements) => ({ kind: "tuple", elements, required: elements.length }),
  object: (fields, index?) => ({
    kind: "object",
    properties: Object.entries(fields).map(([key, type]) => ({
      name: key.replace("?", ""),
      type,
      optional: key.endsWith("?"),
    })),
    index,
  }),
};

/** Each of `effects` is an effect, which then takes anything, or a pair of one and its parameters. */
export function receiptFor(contracts, effects, more = {}) {
  const anything = { ...T.tuple(), rest: T.unknown };
  return {
    version: 1,
    prover: "0.0.0",
    entry: { file: "job.ts", name: "job" },
    contracts: contracts.map((each) => {
      const { name, args } = unseal("contract", each);
      return { name, args: args.map(toDatum) };
    }),
    policies: [],
    effects: effects
      .map((each) => [each].flat())
      .map(([target, params = anything]) => ({ name: target.effectName, params })),
    preflight: [],
    digests: {},
    assumptions: [],
    warnings: [],
    ...more,
  };
}

export function entry(contracts, effects, body, more?) {
  return guaranteed(contracts, body, encodeReceipt(receiptFor(contracts, effects, more)));
}

/** The SuretyError that `action` throws synchronously. */
export function thrown(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof SuretyError) return error;
    throw error;
  }
  throw new Error("nothing was thrown");
}
