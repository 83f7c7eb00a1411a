// The attestation: an in-toto Statement v1 in a DSSE envelope, kept in the output folder.
import type { KeyObject } from "node:crypto";
import fs from "node:fs";
import * as v from "valibot";
import type { Datum } from "../../runtime/datum.js";
import { RECEIPT_VERSIONS, type Receipt, TIGHTER } from "../../runtime/receipt.js";
import { readJson } from "../files.js";
import { ConfigurationError } from "../report/catalogue.js";
import { envelop, Envelope, payloadOf, signerOf } from "./dsse.js";

export const ATTESTATION_FILE = "surety.intoto.json";
const PAYLOAD_TYPE = "application/vnd.in-toto+json";
const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE = "urn:ts-surety:receipts:v1";

/** An attestation cannot be used. The message says why. */
export class Refusal extends Error {}

const Digests = v.record(v.string(), v.string());
const Named = v.object({ name: v.string() });
const Contract = v.object({
  name: v.string(),
  args: v.array(v.custom<Datum>(() => true)),
  says: v.optional(v.string()),
  definition: v.optional(v.string()),
  tighter: v.optional(v.array(v.nullable(v.picklist(TIGHTER)))),
});

/** The fields of a receipt that the gate reads. */
const AttestedReceipt = v.object({
  version: v.picklist(RECEIPT_VERSIONS),
  entry: v.object({ file: v.string(), name: v.string() }),
  contracts: v.array(Contract),
  policies: v.array(Contract),
  effects: v.array(Named),
  outsideRuns: v.optional(v.array(v.string())),
  digests: Digests,
  assumptions: v.array(v.string()),
  warnings: v.array(v.object({ kind: v.string(), message: v.string() })),
});
export type AttestedReceipt = v.InferOutput<typeof AttestedReceipt>;

const Dependency = v.object({
  /** The packages to import, each from the one before, to get from the output to this package. Or else a path. */
  route: v.union([v.array(v.string()), v.string()]),
  /** The folder of its JavaScript, inside the package. */
  folder: v.string(),
  /** A digest of the fields of its package.json that decide which file an import gets. */
  manifest: v.string(),
  /** Whether a proof read its code. If none did, it need not be deployed. */
  read: v.boolean(),
  /**
   * A package built elsewhere is pinned by the digest of each script. A referenced project is pinned by its `logic`
   * and vouches for its own files, so that editing a comment in it need not rebuild its dependents.
   */
  pin: v.union([v.object({ scripts: Digests }), v.object({ logic: v.string() })]),
});
export type Dependency = v.InferOutput<typeof Dependency>;

const Layers = v.object({
  effects: v.array(v.string()),
  contracts: v.array(v.string()),
  /** Adopted clients and scopes, each with the graph of its methods. */
  clients: v.array(
    v.object({
      name: v.string(),
      outsideRuns: v.boolean(),
      members: v.array(v.object({ callable: v.boolean(), parts: v.array(v.tuple([v.string(), v.number()])) })),
    }),
  ),
  /** Pairs of layers, of which the first imports the second. */
  imports: v.array(v.tuple([v.string(), v.string()])),
});
export type Layers = v.InferOutput<typeof Layers>;

const Statement = v.object({
  _type: v.literal(STATEMENT_TYPE),
  subject: v.array(v.object({ name: v.string(), digest: v.object({ sha256: v.string() }) })),
  predicateType: v.literal(PREDICATE_TYPE),
  predicate: v.object({
    receipts: v.array(AttestedReceipt),
    /** A digest of all that another project's proof could read of this one. */
    logic: v.string(),
    dependencies: v.array(Dependency),
    /** What the layers of each project in the output declare. An older attestation lacks it. */
    layers: v.optional(v.array(Layers)),
  }),
});
export type Statement = v.InferOutput<typeof Statement>;

/** `files` has the SHA-256 of each emitted file, by its path in the output folder. */
export function attestationText(
  files: Record<string, string>,
  predicate: Statement["predicate"] & { receipts: Receipt[] },
  key?: KeyObject,
): string {
  const subject = Object.keys(files)
    .sort()
    .map((name) => ({ name, digest: { sha256: files[name]! } }));
  const statement: Statement = { _type: STATEMENT_TYPE, subject, predicateType: PREDICATE_TYPE, predicate };
  return `${JSON.stringify(envelop(PAYLOAD_TYPE, Buffer.from(JSON.stringify(statement)), key))}\n`;
}

/**
 * With `keys`, one of them must have signed it, and the payload is not parsed before that is known. With an empty
 * list it must be unsigned: whoever signed it meant the signature to be checked.
 */
export function readAttestation(file: string, keys?: KeyObject[]): Statement {
  if (!fs.existsSync(file)) throw new Refusal(`${file} is missing. A tspc build writes it, and only if it succeeds.`);
  const envelope = parse(Envelope, () => readJson(file), file);
  if (keys?.length === 0 && envelope.signatures.length > 0) {
    throw new ConfigurationError(
      "key",
      `${file} is signed, and no key is given. Pass --key or set SURETY_PUBLIC_KEYS, or else pass --ignore-signature.`,
    );
  }
  if (keys?.length && envelope.signatures.length === 0) {
    throw new Refusal(`${file} is not signed. Build with SURETY_SIGNING_KEY set; with tspc -b, add --force.`);
  }
  if (keys?.length && !signerOf(envelope, keys)) {
    throw new Refusal(`${file} is not signed by a given key, or has changed since it was signed.`);
  }
  if (envelope.payloadType !== PAYLOAD_TYPE) throw new Refusal(`${file} does not hold an in-toto statement.`);
  return parse(Statement, () => JSON.parse(payloadOf(envelope).toString()), file);
}

export function parseReceipt(value: unknown, file: string): AttestedReceipt {
  return parse(AttestedReceipt, () => value, `A receipt in ${file}`);
}

function parse<T>(schema: v.GenericSchema<T>, read: () => unknown, file: string): T {
  try {
    return v.parse(schema, read());
  } catch (error) {
    const where = v.isValiError(error) ? `${v.getDotPath(error.issues[0]) ?? "its top"}: ` : "";
    throw new Refusal(`${file} is damaged, or from a newer ts-surety (${where}${(error as Error).message}).`);
  }
}
