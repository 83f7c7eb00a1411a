// Where SURETY_PUBLIC_KEYS is set, only a receipt signed by one of those keys opens a run.
import { createPublicKey, verify, type KeyObject } from "node:crypto";
import { signedBytes, type Receipt } from "./receipt.js";

/** Set but empty still counts as set: a secret that failed to arrive must not turn the check off. */
export function publicKeysSetting(): string | undefined {
  return process.env.SURETY_PUBLIC_KEYS;
}

/** Why a receipt is not acceptable under `setting`, if it is not. Never quotes the setting. */
export function signatureFault(receipt: Receipt, setting: string): string | undefined {
  const keys = (setting.match(/-----BEGIN [^]*?-----END [A-Z ]+-----/g) ?? []).map(readKey);
  if (keys.length === 0 || keys.includes(undefined)) {
    return "cannot be checked: SURETY_PUBLIC_KEYS must hold one or more Ed25519 public keys as PEM text.";
  }
  if (typeof receipt.signature !== "string") {
    return "is not signed. Build with SURETY_SIGNING_KEY set.";
  }
  const signature = Buffer.from(receipt.signature, "base64");
  return keys.some((key) => verify(null, signedBytes(receipt), key!, signature))
    ? undefined
    : "is not signed by a key in SURETY_PUBLIC_KEYS, or has changed since.";
}

function readKey(pem: string): KeyObject | undefined {
  // Node would derive a public key from a private one, which has no place where programs run.
  if (!pem.startsWith("-----BEGIN PUBLIC KEY-----")) return undefined;
  try {
    const key = createPublicKey(pem);
    return key.asymmetricKeyType === "ed25519" ? key : undefined;
  } catch {
    return undefined;
  }
}
