// What crosses an effect arrives as it was sent, or is refused.
import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, encode } from "../../agent/sandbox/wire.js";
import { conform } from "../../runtime/arguments.js";
import { effect } from "../../runtime/index.js";
import { runUnproved } from "../../runtime/testing/index.js";

const echo = effect("echo", (value) => value);
const cross = (value) => runUnproved(() => echo(value));

test("plain data crosses as structuredClone copies it", () => {
  const kinds = { withMap: true, withSet: true, withDate: true, withBigInt: true, withTypedArray: true };
  const data = fc.anything({ ...kinds, withSparseArray: true, withBoxedValues: true, withNullPrototype: true });
  fc.assert(fc.property(data, (value) => void expect(cross(value)).toEqual(structuredClone(value))));
  expect(Object.keys(cross(JSON.parse('{"__proto__": {"a": 1}}')))).toEqual(["__proto__"]);
  const cycle = { self: new Map() };
  cycle.self.set(1, cycle);
  const copy = cross(cycle);
  expect([copy === cycle, copy.self.get(1) === copy]).toEqual([false, true]);
});

test("a Buffer is one at any depth, and brings no other bytes", () => {
  const bytes = Buffer.from("hello");
  const copy = cross({ files: [new Map([["a", new Set([bytes])]])], empty: Buffer.alloc(0) });
  const [arrived] = copy.files[0].get("a");
  expect([arrived.toString("base64"), arrived.buffer.byteLength, arrived === bytes]).toEqual(["aGVsbG8=", 5, false]);
  expect(copy.empty).toStrictEqual(Buffer.alloc(0));
  expect(decode(encode([bytes, Uint8Array.of(1)]))).toStrictEqual([bytes, Uint8Array.of(1)]);
});

test("an error keeps its name, cause and fields", () => {
  class Declined extends Error {
    name = "Declined";
    code = 51;
    client = { retry() {} };
  }
  const copy = cross(new Declined("no", { cause: new RangeError("low") }));
  expect([String(copy), { ...copy }, copy.cause]).toEqual([
    "Declined: no",
    { name: "Declined", code: 51 },
    new RangeError("low"),
  ]);
  expect(String(cross(new DOMException("late", "TimeoutError")))).toBe("TimeoutError: late");
});

test("a URL, its parameters and a RegExp's position are kept", () => {
  const sent = [new URL("https://a.example/b?c"), new URLSearchParams("a=1&a=2")];
  expect(cross(sent).map(String)).toEqual(sent.map(String));
  expect(cross(Object.assign(/a/g, { lastIndex: 2 })).lastIndex).toBe(2);
});

test("a URL and an error pass the check of their declared types", () => {
  const required = (name, type) => ({ name, type, optional: false });
  const elements = [
    { kind: "object", library: "URL", properties: [required("toJSON", { kind: "opaque", text: "() => string" })] },
    { kind: "object", properties: [required("message", { kind: "string" }), required("code", { kind: "number" })] },
  ];
  const sent = [new URL("https://a.example/"), Object.assign(new Error("no"), { code: 1 })];
  const [url, error] = conform({ kind: "tuple", elements, required: 2 }, sent);
  expect([url.href, error.message, error.code]).toEqual(["https://a.example/", "no", 1]);
});

test.each([new Headers({ a: "b" }), new AbortController(), new Proxy({}, {}), Promise.resolve(), Symbol()])(
  "what a copy would lose is refused (%#)",
  (value) => expect(() => cross({ value })).toThrow("takes only plain data"),
);
