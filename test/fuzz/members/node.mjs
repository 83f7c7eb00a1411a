// Node's side: runs a probe, and describes what it did as data.
import { createRequire } from "node:module";
import { types } from "node:util";
import ts from "typescript";
import { PROBE } from "./model.mjs";
import { EXPRESSIONS, LONGEST, SHARED, SOURCE } from "./operands.mjs";

const MAX_PARTS = 4;
const PATIENCE_MS = 200;

const compilerOptions = { module: "commonjs", target: "es2023", esModuleInterop: true };
const program = {};
new Function("exports", "require", ts.transpile(`${SOURCE}\n${PROBE}`, compilerOptions))(
  program,
  createRequire(import.meta.url),
);

function newScene(flags) {
  const bytes = new Uint8Array([1, 2]);
  return { calls: [], list: [1, 2], bytes, memory: bytes.buffer, ...flags };
}

export const make = (text, steps = [], scene = newScene()) =>
  steps.reduce((holder, step) => holder[step], program[`make${EXPRESSIONS.indexOf(text)}`](scene));

const isObject = (value) => Object(value) === value;
const isPlain = (value) => Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
const isCollection = (value) =>
  (types.isSet(value) && value instanceof Set) || (types.isMap(value) && value instanceof Map);

/** In the form that `expect` reads. It runs no getter. */
function describe(value, depth) {
  const type = typeof value;
  if (!isObject(value)) return type === "bigint" || type === "symbol" ? { type } : { type, isKnown: true, value };
  const described = { type, isArray: Array.isArray(value) };
  if (depth === 0 || type === "function") return described;
  if (isCollection(value)) return { ...described, items: describe([...value], depth) };
  const parts = Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([, property]) => "value" in property && isPlain(value))
    .slice(0, MAX_PARTS)
    .map(([key, property]) => [key, describe(property.value, depth - 1)]);
  return { ...described, parts };
}

const record = (parts) => ({ type: "object", parts: Object.entries(parts) });

async function attempt({ form, root, steps, key, self = "undefined", args = [] }, flags) {
  const scene = newScene(flags);
  const objects = [make(root, steps, scene), ...[self, ...args].map((text) => make(text, [], scene))];
  const pending = program.act(form, objects[0], key, objects[1], objects.slice(2), scene);
  let timer;
  const outcome = await Promise.race([pending, new Promise((resolve) => (timer = setTimeout(resolve, PATIENCE_MS)))]);
  clearTimeout(timer);
  return { outcome, scene, objects };
}

/** Nothing if it never settles. */
export async function run(probe) {
  let flags = { awaits: false, pokes: false };
  let { outcome, scene, objects } = await attempt(probe, flags);
  // It is run again to wait for a promise, or to write to bytes and see whose they are.
  const pokes = ArrayBuffer.isView(outcome.value) && (probe.args ?? []).includes("scene.memory");
  if (pokes || outcome.value instanceof Promise)
    ({ outcome, scene, objects } = await attempt(probe, (flags = { awaits: !pokes, pokes })));
  if (!outcome) return undefined;

  const value = describe(outcome.value, 2);
  if (isObject(outcome.value)) {
    value.same = objects.flatMap((object, index) => (isObject(object) ? [[index, object === outcome.value]] : []));
    if (value.parts) value.keys = Object.keys(outcome.value).length;
  }
  const texts = [probe.steps?.length ? undefined : probe.root, probe.self, ...(probe.args ?? [])];
  const changed = objects.flatMap((object, index) =>
    isObject(object) &&
    texts[index] &&
    ![...SHARED, LONGEST].includes(texts[index]) &&
    (isPlain(object) || isCollection(object))
      ? [[String(index), describe(object, 1)]]
      : [],
  );
  const described = record({
    outcome: record({ ending: describe(outcome.ending), value, isUntouched: describe(outcome.isUntouched) }),
    scene: record({ calls: describe(scene.calls, 1), list: describe(scene.list, 1) }),
    objects: record(Object.fromEntries(changed)),
  });
  return { flags, described, outcome };
}
