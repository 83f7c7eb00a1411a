// What the fuzzer of members calls built-ins on, and with. Each is an expression that may use `scene`.
const listed = (text) => text.trim().split(/\s*\n\s*/);

/** Those that fill the other places of a call. */
export const EVERYDAY = listed(String.raw`
  0
  1
  2
  "a"
  "hex"
  undefined
  [1, 2]
  ({ a: 1 })
  (...given) => (scene.calls.push(given.length), 1)
`);

const AWKWARD = listed(String.raw`
  null
  true
  -0
  -1
  1.5
  NaN
  Infinity
  ""
  "1"
  "aXb,a"
  "%j %d"
  "__proto__"
  "http://a.example/?q=1"
  1n
  Symbol.iterator
  []
  [3, , 1]
  [undefined, null, "b"]
  [[1], [2, [3]]]
  [["k", 1], ["j", 2]]
  [Symbol.iterator, Symbol.iterator, undefined]
  [1n, 2n]
  [() => 1]
  scene.list
  ({})
  ({ id: 1n })
  ({ length: 2, 0: "x" })
  ({ toString: 1, valueOf: 1 })
  ({ valueOf: () => (scene.list[1] = 9, 0) })
  ({ toString: () => 1 })
  ({ toJSON: () => undefined })
  ({ get a() { throw 1; } })
  ({ *[Symbol.iterator]() { yield [1, 2]; } })
  Object.create(null)
  Object.freeze([2, 1])
  Object.freeze({ a: 1 })
  Object.freeze(/a/g)
  () => { throw 1; }
  () => 1n
  (first) => first
  async () => 1
  class { constructor() { scene.calls.push("new"); } }
  class extends Error {}
  (function* () { yield 1; })()
  ((strings) => strings)${"`a`"}
  /a/
  /(x)?a/g
  /a/y
  new RegExp(String(/a/))
  new Set([1, "a"])
  new Map([["a", 1]])
  new Map([["a", 1]]).keys()
  new Error("e")
  Object.assign(new TypeError("e"), { name: Object.create(null), stack: "" })
  Promise.resolve(1)
  new Date(0)
  new Date(NaN)
  new URL("http://a.example/?q=1")
  new URLSearchParams("q=1")
  new URLSearchParams("q=1").keys()
  new Headers({ a: "1" })
  new Response("1")
  new TextEncoder()
  new TextDecoder()
  new Intl.NumberFormat("en")
  new Intl.Collator("en")
  new Intl.PluralRules("en")
  new Uint8Array(2)
  Buffer.alloc(8)
  nodeCrypto.createHash("sha256")
  nodeCrypto.createHmac("sha256", "k")
  AbortSignal.timeout(1)
  setTimeout(() => {}, 1)
  setImmediate(() => {})
  scene.bytes
  scene.memory
`);

/** Every run shares them, so they are kept from whatever may change its operand. */
export const SHARED = listed(`
  Array.prototype
  String.prototype
  Math
  Set
`);

/** Most methods would take hours over it. */
export const LONGEST = "((items) => ((items.length = 2 ** 32 - 1), items))([])";

/** Arguments of an entry: the prover knows the type, and Node has the value. */
export const TYPED = new Map([
  ['"aXb,a" as string', { kind: "string" }],
  ['"" as string', { kind: "string" }],
  ["1 as number", { kind: "number" }],
  ["-1.5 as number", { kind: "number" }],
  ["[2, 1] as number[]", { kind: "array", element: { kind: "number" } }],
  ["[] as string[]", { kind: "array", element: { kind: "string" } }],
  ["1n as unknown", { kind: "unknown" }],
  ["new Date(0) as unknown", { kind: "unknown" }],
  ["Buffer.alloc(8) as Buffer", { kind: "instance", name: "Uint8Array" }],
  ...[
    "new Uint8Array(8)",
    "new Float64Array(1)",
    "new ArrayBuffer(8)",
    "new DataView(new ArrayBuffer(8))",
    "new Date(0)",
    'new RegExp("a", "g")',
    'new TypeError("e")',
  ].map((text) => {
    const [, name] = /^new (\w+)/.exec(text);
    return [`${text} as ${name}`, { kind: "instance", name }];
  }),
]);

export const OPERANDS = [...EVERYDAY, ...AWKWARD, ...SHARED, ...TYPED.keys()];

const MODULES = {
  nodeAssert: "node:assert",
  nodeCrypto: "node:crypto",
  nodePath: "node:path",
  nodeTimers: "node:timers/promises",
  nodeUtil: "node:util",
};

/** Every global and module that may be modelled. The prover is asked which are. */
export const ROOTS = [
  ...Object.getOwnPropertyNames(globalThis).filter((name) => /^[a-z]\w*$/i.test(name)),
  ...Object.keys(MODULES),
];

export const EXPRESSIONS = [...new Set([...OPERANDS, LONGEST, ...ROOTS])];

/** A module that exports a function for each expression. */
export const SOURCE = [
  ...Object.entries(MODULES).map(([name, module]) => `import ${name} from "${module}";`),
  ...EXPRESSIONS.map((text, index) => `export function make${index}(scene: any) { return ${text}; }`),
].join("\n");
