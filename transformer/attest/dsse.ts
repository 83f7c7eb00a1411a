// Dead Simple Signing Envelope, version 1: https://github.com/secure-systems-lab/dsse
import { sign, verify, type KeyObject } from "node:crypto";
import * as v from "valibot";
import { keyId } from "./keys.js";

export const Envelope = v.object({
  payloadType: v.string(),
  payload: v.string(),
  signatures: v.array(v.object({ keyid: v.optional(v.string()), sig: v.string() })),
});
export type Envelope = v.InferOutput<typeof Envelope>;

/** The pre-authentication encoding: the bytes that a signature covers. */
export function pae(payloadType: string, payload: Uint8Array): Buffer {
  return Buffer.concat([
    Buffer.from(`DSSEv1 ${Buffer.byteLength(payloadType)} ${payloadType} ${payload.length} `),
    payload,
  ]);
}

export function envelop(payloadType: string, payload: Buffer, key?: KeyObject): Envelope {
  const signatures = key
    ? [{ keyid: keyId(key), sig: sign(null, pae(payloadType, payload), key).toString("base64") }]
    : [];
  return { payloadType, payload: payload.toString("base64"), signatures };
}

/** Node's decoder takes both alphabets of base64, as the protocol demands. */
export function payloadOf({ payload }: Envelope): Buffer {
  return Buffer.from(payload, "base64");
}

/** Tries every key, since `keyid` is not authenticated. */
export function signerOf(envelope: Envelope, keys: KeyObject[]): KeyObject | undefined {
  const signed = pae(envelope.payloadType, payloadOf(envelope));
  return keys.find((key) =>
    envelope.signatures.some(({ sig }) => verify(null, signed, key, Buffer.from(sig, "base64"))),
  );
}
