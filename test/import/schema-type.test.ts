import { expect, test } from "vitest";
import { typeOf } from "../../agent/import/schema-type.js";

const spelt = (schema) => typeOf(schema, (text) => text).replace(/\s+/g, " ");
const [TEXT, COUNT] = [{ type: "string" }, { type: "integer" }];

test.each([
  [{ type: ["string", "null"] }, "string | null"],
  [{ ...COUNT, nullable: true }, "number | null"],
  [{ enum: ["a", -1, null] }, '"a" | -1 | null'],
  [{ enum: ["a", {}] }, "unknown"],
  [{ type: "array", items: { anyOf: [TEXT, COUNT] } }, "(string | number)[]"],
  [{ type: "array" }, "unknown[]"],
  [{ type: "array", prefixItems: [TEXT, COUNT] }, "(string | number)[]"],
  [{ type: "array", items: [TEXT, COUNT] }, "(string | number)[]"],
  [{ type: "object" }, "{ [key: string]: unknown }"],
  [{ type: "object", additionalProperties: COUNT }, "{ [key: string]: number }"],
  [{ properties: { "a-b": TEXT }, additionalProperties: true }, '{ "a-b"?: string; [key: string]: unknown; }'],
  [{ properties: { a: TEXT }, required: ["a", "b"] }, "{ a: string; b: unknown; }"],
  [{ properties: { a: TEXT }, anyOf: [{ required: ["a"] }] }, "{ a?: string; }"],
  [
    { type: "object", allOf: [{ properties: { a: TEXT } }, { $ref: "#/$defs/b~1c" }] },
    "({ a?: string; } & { b?: number; })",
  ],
  [{ $ref: "#" }, "unknown"],
  [{ $ref: "other.json#/$defs/b~1c" }, "unknown"],
  [{ $ref: "#/constructor" }, "unknown"],
  [{ type: "boom()", tsType: "boom()" }, "unknown"],
  [false, "never"],
])("%j is %s", (value, type) => {
  const $defs = { "b/c": { properties: { b: COUNT } } };
  expect(spelt({ properties: { value }, required: ["value"], $defs })).toBe(`{ value: ${type}; }`);
});

test("references that double at each step give a type of bounded size", () => {
  const pair = (i) => ({ properties: { a: { $ref: `#/$defs/${i + 1}` }, b: { $ref: `#/$defs/${i + 1}` } } });
  expect(spelt({ $ref: "#/$defs/0", $defs: Array.from({ length: 40 }, (_, i) => pair(i)) }).length).toBeLessThan(
    50_000,
  );
});
