// Lists what to try: every member that Node's objects have, on every built-in that the prover knows.
import { make } from "./node.mjs";
import { EVERYDAY, LONGEST, OPERANDS, ROOTS, SHARED } from "./operands.mjs";

/** Members of newer versions of Node. */
const NEWER = ["union", "groupBy", "fromAsync", "toBase64"];
/** Tried on every object, which mostly lacks them. */
const FOREIGN = ["nothing", "0", "length", "getTime", "readUInt8", ...NEWER];
const SYMBOLS = [Symbol.iterator, Symbol.asyncIterator, Symbol.toPrimitive, Symbol.toStringTag];
const MAY_CHANGE_IT = /freeze|seal|clear|assign|define|Prototype|Stack|__/;

/** What a sample of the operands would seldom or never hit. */
const RARE = [
  ["call", LONGEST, "push", "1"],
  ["call", LONGEST, "concat", "1"],
  ["new", "Uint8Array", undefined, "scene.memory"],
  ["call", "Buffer", "from", "scene.memory"],
];

function membersOf(value) {
  const names = new Set([...FOREIGN, ...SYMBOLS]);
  for (let holder = Object(value); holder; holder = Object.getPrototypeOf(holder))
    for (const name of Object.getOwnPropertyNames(holder)) names.add(name);
  return [...names];
}

function peek(value, key) {
  try {
    return value[key];
  } catch {
    return undefined;
  }
}

/** The built-in at `steps`, and the classes, prototypes and namespaces inside it. */
function holdersIn(model, root, steps = []) {
  if (!model.knows(root, steps)) return [];
  const value = make(root, steps);
  const inner = Object.getOwnPropertyNames(value).filter((name) => /^(?:[A-Z]|prototype$|posix$)/.test(name));
  return [{ root, steps }, ...inner.flatMap((name) => holdersIn(model, root, [...steps, name]))];
}

/** Each operand in each of the first three places, with everyday ones around it. */
function argumentLists(d) {
  const around = (operand, place) => [
    ...d.list(place, () => d.pick(d.chance(0.7) ? EVERYDAY : OPERANDS)),
    operand,
    ...d.list(d.below(3 - place), () => d.pick(EVERYDAY)),
  ];
  return [[], ...OPERANDS.flatMap((operand) => [0, 1, 2].map((place) => around(operand, place)))];
}

/** Operands of one class share their members. */
const classOf = (value) => Object.getPrototypeOf(Object(value))?.constructor?.name ?? typeof value;

/** A group is one member of one built-in or class, used in one way. Its probes vary the receiver and the arguments. */
export function groupsOfProbes(model, d) {
  const builtins = ROOTS.flatMap((root) => holdersIn(model, root));
  const operands = OPERANDS.filter((root) => !SHARED.includes(root)).map((root) => ({ root, steps: [] }));
  const calls = d.list(8, () => argumentLists(d).map((args) => ({ args }))).flat();
  const borrowed = OPERANDS.flatMap((self) => [[], [d.pick(EVERYDAY)]].map((args) => ({ self, args })));
  const singly = OPERANDS.map((operand) => ({ args: [operand, '"" as string'] }));
  const groups = new Map();

  for (const holder of [...builtins, ...operands]) {
    const value = make(holder.root, holder.steps);
    const isBuiltin = builtins.includes(holder);
    const owner = isBuiltin ? [holder.root, ...holder.steps].join(".") : `a ${classOf(value)}`;
    const add = (form, key, variants = [{}]) => {
      // What every built-in inherits or lacks is one group.
      const isCommon = isBuiltin && key !== undefined && !Object.hasOwn(value, key) && !NEWER.includes(key);
      const name = `${form} ${isCommon ? "a built-in" : owner}${key === undefined ? "" : `.${String(key)}`}`;
      if (!groups.has(name)) groups.set(name, { name, probe: { form, key }, holders: [], variants });
      groups.get(name).holders.push(holder);
    };
    for (const form of ["spread", "convert"]) add(form);
    if (isBuiltin && typeof value === "function") {
      for (const form of ["new", "apply"]) add(form, undefined, calls);
      add("instanceof", undefined, singly);
    }
    for (const key of value === undefined || value === null ? [] : membersOf(value)) {
      for (const form of ["read", "in"]) add(form, key);
      const isMethod = typeof peek(value, key) === "function";
      if (isMethod && holder.steps.at(-1) !== "prototype") add("call", key, calls);
      if (isMethod && (isBuiltin ? Object.hasOwn(value, key) : !(key in {}))) add("borrow", key, borrowed);
      if (!isBuiltin && !isMethod) add(key === "lastIndex" ? "write, then test" : "write", key, singly);
    }
  }
  const fixed = ([form, root, key, operand]) => ({
    name: `${form} ${root}.${key ?? ""} with ${operand}`,
    probe: { form, key },
    holders: [{ root, steps: [] }],
    variants: [{ args: [operand] }],
  });
  return [...groups.values(), ...RARE.map(fixed)];
}

/** Whether Node can run it and leave the fuzzer's own built-ins as they were. */
export function isSafe({ form, root, steps, key = steps.at(-1) ?? root, self, args = [] }) {
  const changes = form.startsWith("write") || MAY_CHANGE_IT.test(String(key));
  return !(changes && [self, ...args].some((text) => SHARED.includes(text)));
}

export function show({ form, root, steps, key, self, args = [] }) {
  const holder = [/^\w+$/.test(root) ? root : `(${root})`, ...steps].join(".");
  const member = key === undefined ? "" : `.${String(key)}`;
  const given = [...(form === "borrow" ? [self] : []), ...args];
  return `${form} ${holder}${member}${given.length > 0 ? ` with ${given.join(", ")}` : ""}`;
}
