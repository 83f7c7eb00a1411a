// Makes the receipt of each accepted entry.
import { sign, type KeyObject } from "node:crypto";
import type * as TS from "typescript";
import { RECEIPT_VERSION, signedBytes, type Receipt, type ReceiptContract } from "../../runtime/receipt.js";
import type { Analysis } from "../engine/index.js";
import type { Entry } from "../ir/program.js";
import type { ContractUse, Obligation, Proved } from "../kernel/proof.js";
import { statedObligations } from "../report/contracts.js";
import { VERSION } from "../version.js";
import { digester } from "./digests.js";

export interface Issued {
  receipt: Receipt;
  sourceFile: TS.SourceFile;
  /** The call that takes the receipt as its last argument. */
  call: TS.CallExpression;
}

export function issueReceipts(analysis: Analysis, key?: KeyObject): Issued[] {
  const digestsOf = digester(analysis);
  return analysis.results.flatMap((result) => {
    if (!result.accepted) return [];
    const receipt = receiptOf(result.entry, result.accepted, digestsOf(result));
    if (key) receipt.signature = sign(null, signedBytes(receipt), key).toString("base64");
    return [{ receipt, sourceFile: result.sourceFile, call: result.calls[0]! }];
  });
}

function receiptOf(entry: Entry, proof: Proved, digests: Receipt["digests"]): Receipt {
  const obligations = statedObligations(proof);
  const record = (use: ContractUse): ReceiptContract => described(use, obligations.get(use));
  return {
    version: RECEIPT_VERSION,
    prover: VERSION,
    entry: { file: entry.span.file, name: entry.name },
    contracts: proof.contracts.map(record),
    policies: proof.policies.map(record),
    effects: proof.effects.map(({ name, params, result, async, adopted }) => ({
      name,
      params,
      result,
      async,
      sites: adopted?.types,
    })),
    untyped: listed(proof.effects.flatMap(({ adopted }) => adopted?.untyped ?? [])),
    outsideRuns: listed(proof.effects.flatMap(({ adopted }) => adopted?.outsideRuns ?? [])),
    preflight: proof.preflight,
    takes: proof.takes,
    door: proof.door,
    order: proof.order,
    unchanged: proof.unchanged,
    digests,
    assumptions: proof.assumptions,
    warnings: proof.warnings.map(({ kind, message }) => ({ kind, message })),
  };
}

const listed = (names: string[]): string[] | undefined => (names.length > 0 ? [...new Set(names)].sort() : undefined);

function described({ name, args, definition, tighter }: ContractUse, obligation?: Obligation): ReceiptContract {
  const intentOnly = obligation?.intentOnly.length ? obligation.intentOnly : undefined;
  return {
    name,
    args,
    definition,
    tighter,
    says: obligation?.says,
    intentOnly,
    enforced: obligation?.enforced,
    unmonitored: obligation?.unmonitored,
  };
}
