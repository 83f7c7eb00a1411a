// The built-ins that cannot act, by the path that names them. Whatever is not here could act unseen.
const anyOf = (list: string): string => `(${list.split(" ").join("|")})`;
const matching = (...lists: string[]): RegExp => new RegExp(`^${anyOf(lists.join(" "))}$`);

const WHOLLY_HARMLESS = [
  "Array Map Set WeakMap WeakSet Promise String Number Boolean BigInt Symbol Date RegExp JSON Math Intl Uint8Array",
  "(Aggregate|Eval|Range|Reference|Syntax|Type|URI)?Error URL URLSearchParams Text(En|De)coder Headers Response",
  "(Object|Function)\\.prototype node:path node:assert",
];

/** Stands for all of a library that is modelled or `pure`. Its model says whether a use of it can act. */
export const LIBRARY = "<library>";
/** The same, for one that may follow a path such as "a.constructor", and hand out what it finds there. */
export const PATH_FOLLOWER = `${LIBRARY}/paths`;
/** By model and name: lodash as a whole, and those of its functions that do so. */
export const FOLLOWS_PATHS = /^the model of lodash\S* \S+ (module|get|pick|map|flatMap|mapValues|handed)$/;

export const HARMLESS = matching(
  `${anyOf(WHOLLY_HARMLESS.join(" "))}(\\..*)?`,
  "undefined NaN Infinity parseInt parseFloat isNaN isFinite (en|de)codeURI(Component)? atob btoa structuredClone",
  "(set|clear)(Timeout|Immediate) queueMicrotask node:timers/promises\\.set(Timeout|Immediate) Timer\\.(?!_|refresh).+",
  `Object\\.${anyOf("keys values entries fromEntries assign freeze seal isFrozen groupBy hasOwn is create setPrototypeOf")}`,
  `console\\.${anyOf("log info warn error debug trace table dir group(End|Collapsed)? assert count time(End|Log)?")}`,
  `node:crypto\\.${anyOf("createHash createHmac randomBytes randomInt randomUUID")}`,
  "AbortSignal\\.timeout node:util\\.aborted",
  `Buffer\\.${anyOf("alloc concat from byteLength isBuffer")}`,
  "Reflect\\.(apply|has) performance\\.now crypto\\.randomUUID node:util\\.format node:os\\.EOL __(dir|file)name <library>.*",
);

/** These have harmless members among others. A run may hold one, and take those members by name. */
export const MIXED = matching(
  "Object Function Reflect Buffer AbortSignal console performance crypto Timer node:(crypto|util|timers/promises)",
  "(node:)?process(\\.env)?",
);

/** The members by which a built-in gives up its prototypes, its callers or the engine's hooks. */
export const REFLECTIVE = matching(
  "getOwnPropertyDescriptors? getPrototypeOf definePropert(y|ies) __(define|lookup)[GS]etter__ prepareStackTrace caller",
);

/** By their last name: those that call no argument, and look into none but a collection. */
export const KEEPS = matching(
  "push unshift splice fill set add get has delete includes indexOf lastIndexOf concat with at resolve reject",
  "keys hasOwn hasOwnProperty is isArray freeze seal isFrozen create setPrototypeOf captureStackTrace clear\\w+",
);
export const STORES = matching("push unshift splice fill set add append getOrInsert\\w*");
/** By their path: those that may give back an argument, or a part of it. */
export const RELAYS = /^(Object|Array|Promise|Map|Set|Reflect|\w*Error)\b/;
export const CALLS_RECEIVER = matching("call apply bind");
/** Those that give back what a function returns, for each position that it may have. */
export const GIVES_BACK = [matching("map flatMap reduce\\w* then catch apply call"), matching("from\\w* then parse")];
/** By their path: those that look into their arguments to any depth, and those that may call any method of one. */
export const INSPECTS = /^(JSON\.stringify|console\.|structuredClone|node:util|node:assert|Response|<library>)/;
export const CALLS_INTO = /^(node:util\.aborted|Response|(union|intersection|\w*ifference|is\w+(setOf|From))$)/;

const methodsOf = (...classes: { prototype: object }[]): Set<string> => {
  const members = classes.flatMap(({ prototype }) => Object.entries(Object.getOwnPropertyDescriptors(prototype)));
  return new Set(members.flatMap(([name, { value }]) => (typeof value === "function" ? name : [])));
};

export const METHODS = {
  object: methodsOf(Object),
  function: methodsOf(Object, Function),
  collection: methodsOf(Object, Array, String, Number, Map, Set, Promise, Date, RegExp),
};
