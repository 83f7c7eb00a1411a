// Programs that check the models of built-ins. Each calls an effect exactly when an expression gives Node's answer,
// and promises never to call it, so a proof means that the model rules the real answer out.
import { dice } from "./dice.mjs";
import { compile, runOnce } from "./node-run.mjs";
import { sourceOf } from "./programs.mjs";
import { literal } from "./values.mjs";

const NUMBERS = [
  0,
  -0,
  1,
  -1,
  2,
  3,
  0.5,
  -0.5,
  2.5,
  -2.5,
  0.1,
  0.2,
  0.49999999999999994,
  1.005,
  255,
  NaN,
  Infinity,
  -Infinity,
  5e-324,
  1e-7,
  1e21,
  1e308,
  2 ** 31,
  -(2 ** 31) - 1,
  2 ** 32 + 1,
  2 ** 53,
  2 ** 53 - 1,
];
const INDICES = [0, -0, 1, 1, 2, 3, -1, -2, 7, -7, 1.5, -0.5, NaN, Infinity, -Infinity];
const STRINGS = [
  "",
  "a",
  "b",
  "ab",
  "aba",
  "Ab",
  " a\n",
  "\u00a0a\ufeff",
  "a,b,",
  "12",
  "-0",
  "1e3",
  "0x10",
  " 1.5px",
  "ß",
  "İ",
  "😀",
  "$&",
  "constructor",
  "__proto__",
  "null",
];
const NUMBER_LISTS = [
  [],
  [1],
  [2, 1],
  [10, 9, 1],
  [1, 1, 2],
  [NaN, 1],
  [0, -0],
  [0.1, 0.2, 0.3],
  [Infinity, -Infinity],
];
const STRING_LISTS = [[], [""], ["a"], ["b", "a"], ["a", "b", "a"], ["b", "2", "1"], ["a", "B"]];

/** An expression's operands are the ones of these names that it mentions. */
const OPERANDS = {
  x: ["number", NUMBERS],
  y: ["number", NUMBERS],
  i: ["number", INDICES],
  j: ["number", INDICES],
  s: ["string", STRINGS],
  t: ["string", STRINGS],
  xs: ["number[]", NUMBER_LISTS],
  ys: ["number[]", NUMBER_LISTS],
  ts: ["string[]", STRING_LISTS],
};

const calls = (receiver, names, args) => names.split(" ").map((name) => `${receiver}${name}(${args})`);

export const EXPRESSIONS = [
  ..."+ - * / % ** < <= === !== | & ^ << >> >>> && ||".split(" ").map((operator) => `x ${operator} y`),
  ..."+ < >= === || &&".split(" ").map((operator) => `s ${operator} t`),
  ...[
    "-x",
    "~x",
    "!x",
    "!s",
    "+s",
    "x + y - y",
    "(x * y) / y",
    "x + 1 > x",
    "s + x",
    "`${x}`",
    "`${xs}`",
    "(s as unknown) == x",
  ],
  ...calls("Math.", "abs floor ceil round trunc sign sqrt fround log10", "x"),
  ...calls("Math.", "min max pow", "x, y"),
  ...calls("Math.", "min max", "...xs"),
  "Math.round(x * 100) / 100",
  ...calls("Number.", "isInteger isSafeInteger isFinite isNaN", "x"),
  ...calls("", "String Boolean isNaN isFinite JSON.stringify", "x"),
  ...calls(
    "",
    "Number Boolean parseInt parseFloat encodeURIComponent decodeURIComponent JSON.stringify JSON.parse",
    "s",
  ),
  ...[
    "Object.is(x, y)",
    "x.toFixed(i)",
    "x.toString()",
    "parseInt(s, 10)",
    "new Date(x).getTime()",
    "new Date(x).toISOString()",
    "Date.parse(new Date(x).toISOString())",
    "new Date(new Date(x).toISOString()).valueOf()",
    "((d) => (d.setTime(y), d.getTime()))(new Date(x))",
  ],
  ...["s.length", "s[i]", "[...s]", "s.split(t)", "s.split(t).length", "s.replace(t, s)", "s.replaceAll(t, 'x')"],
  ...calls("s.", "trim trimStart trimEnd toLowerCase toUpperCase", ""),
  ...["s.toLowerCase().length", "s.toUpperCase().length", "s.trim().length"],
  ...calls("s.", "at charAt charCodeAt codePointAt slice substring repeat padStart", "i"),
  ...calls("s.", "slice substring", "i, j"),
  ...calls("s.", "includes startsWith endsWith indexOf lastIndexOf concat", "t"),
  ...calls("s.", "includes startsWith endsWith indexOf", "t, i"),
  ...[
    "s.padEnd(i, t)",
    "/^[a-z]+$/i.test(s)",
    "/^.$/.test(s)",
    "/^\\s|\\d$/.test(s)",
    "s.replace(/a/g, '')",
    "s.replaceAll('ab', 'a').includes('ab')",
    "s.replace(/a(b|,)+|[12]/g, 'xyz').replaceAll('b', '1').includes('1')",
    "s.match(/b/) === null",
    "s.search(/b/)",
    "s.match(/[a-z]+(?=b)|^\\d/i)?.[0]",
    "/(a)?(b|\\d+)/.exec(s)?.slice(1)",
    "/^(.)(?:b(\\1))*/su.exec(s)?.slice()",
    "s.match(/(a)/g)?.length",
  ],
  ...[
    "xs[i]",
    "xs.concat(ys)",
    "[...xs, ...ys]",
    "xs.slice(i, j)",
    "xs.slice(i, j).length",
    "xs.join()",
    "ts.join(s)",
    "ts.join(', ').length",
    "(xs.forEach((_, k) => ([xs[0], xs[k]] = [xs[k], xs[0]])), xs)",
    "[xs, ys].flat()",
  ],
  ...calls("xs.", "at slice splice", "i"),
  ...calls("xs.", "includes indexOf lastIndexOf push unshift fill", "x"),
  ...calls("xs.", "pop shift reverse sort toSorted toReversed", ""),
  ...calls("xs.", "filter find findIndex findLast findLastIndex some every map", "(v) => v > i"),
  ...[
    "xs.includes(1, i)",
    "xs.indexOf(1, i)",
    "xs.includes(xs[0])",
    "xs.indexOf(xs[0])",
    "xs.with(i, x)",
    "ts.sort()",
    "ts.includes(s)",
  ],
  ...[
    "xs.sort((p, q) => q - p)",
    "xs.reduce((p, q) => p + q, 0)",
    "xs.reduce((p, q) => p - q)",
    "xs.reduce((p, q) => (q > p ? q : p), x)",
    "ts.reduceRight((p, q) => (p < q ? p : q))",
    "xs.flatMap((v) => [v, v])",
    "xs.filter(Boolean)",
  ],
  ...[
    "(xs.splice(i, j), xs)",
    "(xs.splice(i, 0, x), xs)",
    "(xs.push(x), xs)",
    "(xs.shift(), xs)",
    "((xs.length = i), xs.length)",
    "((xs[i] = x), xs.length)",
  ],
  ...[
    "Array.from({ length: i }).length",
    "Array.from(xs, (v, k) => v + k)",
    "new Array(i).length",
    "[...xs.keys()]",
    "[...xs.entries()]",
  ],
  ...[
    "new Set(xs).size",
    "[...new Set(xs)]",
    "[...new Set(ts)]",
    "new Set(xs).has(x)",
    "new Set<unknown>([...ts, xs]).has(i > 0 ? xs : ys)",
    "new Set([x, y]).size",
    "new Set(ts).delete(s)",
    "[...new Set(ts).add(s)]",
  ],
  ...[
    "new Map([[x, 1], [y, 2]]).get(x)",
    "new Map([[s, 1]]).set(t, 2).size",
    "[...new Map(ts.map((v, k) => [v, k])).values()]",
    "[...new Map([[x, 1]]).keys()]",
  ],
  ...calls("Object.", "keys values entries", "{ b: 0, [s]: 1, [t]: 2 }"),
  ...[
    "s in { a: 1 }",
    "Object.hasOwn({ a: 1 }, s)",
    "typeof ({ a: 1 } as Record<string, unknown>)[s]",
    "Object.keys({ [x]: 1 })",
    "Object.keys(xs)",
  ],
  ...[
    "Object.keys(Object.fromEntries(ts.map((v) => [v, 1])))",
    "Object.assign({ a: 1 }, { [s]: 2 }).a",
    "({ a: 1, ...{ [s]: 2 } }).a",
  ],
  ...["JSON.parse(JSON.stringify(xs))", "JSON.parse(JSON.stringify({ v: x })).v", "structuredClone(xs)"],
];

/** A test that only `value` passes. It avoids `===` where it can, or the prover might substitute the constant. */
function pinned(name, value) {
  if (Array.isArray(value)) {
    return [
      `${name}.length === ${value.length}`,
      ...value.map((item, index) => pinned(`${name}[${index}]`, item)),
    ].join(" && ");
  }
  if (typeof value === "string") return `${name}.length === ${value.length} && ${name}.startsWith(${literal(value)})`;
  if (Number.isNaN(value)) return `${name} !== ${name}`;
  const range = `${name} >= ${literal(value)} && ${name} <= ${literal(value)}`;
  return value === 0 ? `${range} && 1 / ${name} ${Object.is(value, 0) ? ">" : "<"} 0` : range;
}

function equals(name, value) {
  if (Array.isArray(value)) {
    return [
      `${name}.length === ${value.length}`,
      ...value.map((item, index) => equals(`${name}[${index}]`, item)),
    ].join(" && ");
  }
  return value === 0 || Number.isNaN(value) ? `Object.is(${name}, ${literal(value)})` : `${name} === ${literal(value)}`;
}

function shuffled(seed) {
  const d = dice(seed);
  const rest = [...EXPRESSIONS];
  return EXPRESSIONS.map(() => rest.splice(d.below(rest.length), 1)[0]);
}

/** Goes through the whole table before it repeats an expression. One in four has literal operands. */
export async function generateBuiltinCheck(seed, index) {
  const d = dice(seed, "builtin", index);
  const expression = shuffled(seed)[index % EXPRESSIONS.length];
  const names = Object.keys(OPERANDS).filter((name) => new RegExp(`(?<![\\w\\\\/])${name}\\b`).test(expression));
  const operands = Object.fromEntries(names.map((name) => [name, d.pick(OPERANDS[name][1])]));
  const typed = names.map((name) => `${name}: ${OPERANDS[name][0]}`);

  const hit = 'fx.note("a", 1);';
  let check;
  try {
    const { answer } = compile(`export const answer = (${typed.join(", ")}) => ${expression};`)();
    const value = answer(...Object.values(structuredClone(operands)));
    check = `  const result: any = ${expression};\n  if (${equals("result", value)}) ${hit}`;
  } catch {
    check = `  try {\n    void (${expression});\n  } catch {\n    ${hit}\n  }`;
  }

  const symbolic = d.chance(0.75);
  const setup = names.map((name) =>
    symbolic
      ? `  if (!(${pinned(name, operands[name])})) return;\n`
      : `  const ${name} = ${literal(operands[name])} as ${OPERANDS[name][0]};\n`,
  );
  const guarantees = ["fx.silent()"];
  const source = sourceOf(
    { signature: `(${symbolic ? typed.join(", ") : ""})`, body: setup.join("") + check },
    guarantees,
  );
  const load = compile(source);
  const run = await runOnce(load, symbolic ? operands : {}, d);
  if (run.calls.length !== 1) throw new Error(`This check does not reach its effect in Node:\n${source}`);
  return { id: `b${index}`, source, parameters: symbolic ? names : [], load, runs: [run], guarantees };
}
