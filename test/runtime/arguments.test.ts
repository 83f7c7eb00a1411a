import { expect, test } from "vitest";
import { showDatum, toDatum } from "../../runtime/datum.js";
import { calls, unconstrained } from "../../runtime/index.js";
import { anEffect, entry, stating, T, thrown } from "./support.js";

const echo = anEffect((...args) => args);
const send = (params, ...args) => entry([unconstrained(echo)], [[echo, params]], () => echo(...args))();
const tree = { kind: "recursive", id: 0, body: T.object({ kids: T.array({ kind: "back", id: 0 }) }) };
const point = T.object({ x: T.number });
const cycle = { kids: [] };
cycle.kids.push(cycle);

test.each([
  ["undeclared properties", point, { x: 1, admin: true }, { x: 1 }],
  ["an optional property", T.object({ "x?": T.number, "toString?": T.string }), { x: undefined }, { x: undefined }],
  ["an index signature", T.object({}, point), { a: { x: 1, y: 2 } }, { a: { x: 1 } }],
  ["unknown", T.unknown, { any: [1] }, { any: [1] }],
  ["overlapping members", T.union(point, T.object({ x: T.number, y: T.number })), { x: 1, y: 2, z: 3 }, { x: 1, y: 2 }],
  ["a member that does not match", T.union(point, T.object({ y: T.string })), { x: 1, y: 2 }, { x: 1 }],
  ["an array", T.array(point), Object.assign([{ x: 1, y: 2 }], { extra: 1 }), [{ x: 1 }]],
  ["a set", { kind: "set", element: point }, new Set([{ x: 1, y: 2 }]), new Set([{ x: 1 }])],
  ["a map", { kind: "map", key: T.string, value: point }, new Map([["a", { x: 1, y: 2 }]]), new Map([["a", { x: 1 }]])],
  ["a recursive type", tree, { kids: [{ kids: [], y: 1 }] }, { kids: [{ kids: [] }] }],
  ["bytes", { kind: "instance", name: "Uint8Array" }, Buffer.from([1]), Buffer.from([1])],
  ["bytes as a Buffer", { kind: "instance", name: "Uint8Array", isBuffer: true }, Uint8Array.of(1), Buffer.from([1])],
  ["an error", { kind: "instance", name: "Error" }, new TypeError("x"), new TypeError("x")],
])("the body gets what is declared: %s", (_name, type, given, expected) => {
  expect(send(T.tuple(type), given)).toStrictEqual([expected]);
});

test("the body gets what is declared of an error that stands for an object", () => {
  const given = Object.assign(new Error("x"), { at: { x: 1, y: 2 }, admin: true });
  const [got] = send(T.tuple(T.object({ message: T.string, at: point })), given);
  expect([got.message, { ...got }]).toEqual(["x", { at: { x: 1 } }]);
});

test.each([
  [T.string, ["production"], "arguments[0] has type Array, but must be string"],
  [T.string, new String("a"), "arguments[0] has type String, but must be string"],
  [T.number, undefined, "arguments[0] has type undefined, but must be number"],
  [
    T.object({ env: T.union(T.literal("a"), T.literal("b")) }),
    { env: "c" },
    '[0].env has type string, but must be "a" or "b"',
  ],
  [point, {}, "arguments[0].x has type undefined"],
  [point, null, "arguments[0] has type null"],
  [T.object({}, T.string), { a: 1 }, 'arguments[0]["a"] has type number'],
  [T.array(T.string), new Array(1), "arguments[0][0] has type undefined"],
  [T.tuple(T.number), [1, 2], "has too many elements"],
  [{ kind: "instance", name: "Date" }, {}, "must be Date"],
  [{ kind: "opaque", text: "URL" }, {}, "URL, which is not plain data"],
  [tree, cycle, "is cyclic"],
  [T.unknown, () => {}, "takes only plain data"],
  [T.unknown, Symbol(), "takes only plain data"],
])("a wrong argument is refused (%#)", (type, given, message) => {
  const error = thrown(() => send(T.tuple(type), given));
  expect([error.code, error.message]).toEqual(["argument", expect.stringContaining(message)]);
});

test("parameters may be optional or rest, and surplus arguments are dropped", () => {
  const optional = { ...T.tuple(T.number, T.string), required: 1 };
  expect([send(optional, 1), send(optional, 1, undefined), send(optional, 1, "a", 2)]).toEqual([
    [1],
    [1, undefined],
    [1, "a"],
  ]);
  expect(thrown(() => send(optional)).code).toBe("argument");
  expect(thrown(() => send({ ...T.tuple(), rest: T.number }, 1, "a")).message).toContain("arguments[1]");
});

test("a __proto__ key stays a key", () => {
  const [copy] = send(T.tuple(T.object({}, point)), JSON.parse('{ "__proto__": { "x": 1 } }'));
  expect([Object.keys(copy), copy.x]).toEqual([["__proto__"], undefined]);
});

test("a getter is read once, and claims see undeclared properties", () => {
  let reads = 0;
  const shifty = {
    hidden: true,
    get x() {
      return ++reads;
    },
  };
  const first = stating(calls(echo).every(({ x, hidden }) => x === 1 && hidden));
  expect(entry([first], [[echo, T.tuple(point)]], () => echo(shifty))()).toEqual([{ x: 1 }]);
});

test.each([
  [[NaN, -0, -Infinity, undefined, 2n], "[NaN, -0, -Infinity, undefined, 2n]"],
  [{ b: new Set([1]), "a b": new Map([[1, {}]]) }, '{ "a b": new Map([[1, {}]]), b: new Set([1]) }'],
  [[new Date(5), /a/g, echo, () => {}], `[new Date(5), /a/g, ${echo.effectName}, <function>]`],
  [{ $: "NaN" }, '{ $: "NaN" }'],
  ["\x1b[2J\x9b\u202e\n", '"\\u001b[2J\\u009b\\u202e\\n"'],
  [cycle, "{ kids: [<cycle>] }"],
])("data survives JSON and reads as JavaScript (%#)", (value, text) => {
  expect(showDatum(JSON.parse(JSON.stringify(toDatum(value))))).toBe(text);
});
