// Ed25519 keys. No message here ever quotes a key.
import { createPrivateKey, createPublicKey, hkdfSync, type KeyObject } from "node:crypto";
import { sha256 } from "../files.js";
import { ConfigurationError } from "../report/catalogue.js";

/** The key in `SURETY_SIGNING_KEY`, if that is set. An empty one is a secret that failed to arrive. */
export function signingKey(): KeyObject | undefined {
  const pem = process.env.SURETY_SIGNING_KEY;
  if (pem === undefined) return undefined;
  if (pem.trim() === "")
    throw new ConfigurationError(
      "key",
      "SURETY_SIGNING_KEY is set but empty. Give it the key, or unset it to build unsigned.",
    );
  return ed25519(() => createPrivateKey(pem), "SURETY_SIGNING_KEY is not the PEM text of an Ed25519 private key.");
}

/** One or more public keys. `source` says where the text came from. */
export function publicKeys(text: string, source: string): KeyObject[] {
  const blocks = text.match(/-----BEGIN PUBLIC KEY-----[^-]*-----END PUBLIC KEY-----/g) ?? [""];
  return blocks.map((pem) =>
    ed25519(() => createPublicKey(pem), `${source} is not the PEM text of an Ed25519 public key.`),
  );
}

function ed25519(read: () => KeyObject, complaint: string): KeyObject {
  const error = new ConfigurationError("key", `${complaint} "surety keygen" makes a pair.`);
  let key: KeyObject;
  try {
    key = read();
  } catch {
    throw error;
  }
  if (key.asymmetricKeyType !== "ed25519") throw error;
  return key;
}

/** The SHA-256 of the public half, in SPKI form. */
export function keyId(key: KeyObject): string {
  const publicKey = key.type === "public" ? key : createPublicKey(key);
  return sha256(publicKey.export({ type: "spki", format: "der" }));
}

/** A secret for sealing cached proofs, from which the key cannot be recovered. */
export function cacheSecret(key: KeyObject): Uint8Array {
  return new Uint8Array(
    hkdfSync("sha256", key.export({ type: "pkcs8", format: "der" }), "", "ts-surety proof cache", 32),
  );
}
