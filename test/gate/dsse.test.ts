import { createPublicKey, generateKeyPairSync, verify } from "node:crypto";
import { expect, test } from "vitest";
import { envelop, pae, payloadOf, signerOf } from "../../transformer/attest/dsse.js";

test("the published signature of DSSE's test vector holds over our encoding", () => {
  const envelope = {
    payload: "aGVsbG8gd29ybGQ=",
    payloadType: "http://example.com/HelloWorld",
    signatures: [{ sig: "A3JqsQGtVsJ2O2xqrI5IcnXip5GToJ3F+FnZ+O88SjtR6rDAajabZKciJTfUiHqJPcIAriEGAHTVeCUjW2JIZA==" }],
  };
  const coordinate = (value) => Buffer.from(value.toString(16).padStart(64, "0"), "hex").toString("base64url");
  const x = coordinate(46950820868899156662930047687818585632848591499744589407958293238635476079160n);
  const y = coordinate(5640078356564379163099075877009565129882514886557779369047442380624545832820n);
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });

  const signed = pae(envelope.payloadType, payloadOf(envelope));
  expect(signed.toString()).toBe("DSSEv1 29 http://example.com/HelloWorld 11 hello world");
  expect(
    verify("sha256", signed, { key, dsaEncoding: "ieee-p1363" }, Buffer.from(envelope.signatures[0].sig, "base64")),
  ).toBe(true);
});

test("lengths count bytes", () => {
  expect(pae("é", Buffer.from("€")).toString()).toBe("DSSEv1 2 é 3 €");
});

test("a signature covers the type and the payload, in either base64, whatever the key id says", () => {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const envelope = envelop("a/b", Buffer.from([0xfb, 0xff, 0xfe]), privateKey);
  const sig = Buffer.from(envelope.signatures[0].sig, "base64").toString("base64url");
  expect(signerOf({ ...envelope, payload: "-__-", signatures: [{ keyid: "other", sig }] }, [publicKey])).toBe(
    publicKey,
  );
  expect(signerOf({ ...envelope, payloadType: "a/c" }, [publicKey])).toBeUndefined();
  expect(signerOf({ ...envelope, payload: "AAAA" }, [publicKey])).toBeUndefined();
  expect(signerOf({ ...envelope, signatures: [{ sig: "" }] }, [publicKey])).toBeUndefined();
});
