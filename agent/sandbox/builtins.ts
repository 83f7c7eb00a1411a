// What the sandbox does about each built-in that the prover allows. A proof is about Node, so each is either the same
// here, or absent. A program that names an absent one is refused before approval, and one that gets at it in some other
// way is stopped, since an error could be caught. test/host/sandbox.test.ts holds this table to Node and to the prover.

/** What the guest makes of an operand that is an object, before Node gets a copy. `data` stays as it is. */
export type Operand = "number" | "string" | "data" | "shown";

export type Row =
  /** QuickJS's own, where the standard leaves no choice; or else written in globals.ts. */
  | { by: "engine" | "guest" }
  /**
   * Node's own, on copies. The last kind is also that of every later operand. With `changes`, they are copied back.
   * With `keeps`, Node holds on to them.
   */
  | { by: "node"; operands: Operand[]; changes?: true; keeps?: true }
  | { by: "nobody" };

const [ENGINE, GUEST, ABSENT]: [Row, Row, Row] = [{ by: "engine" }, { by: "guest" }, { by: "nobody" }];
/** The receiver comes first. */
const node = (...operands: Operand[]): Row => ({ by: "node", operands });
const changing = (...operands: Operand[]): Row => ({ by: "node", operands, changes: true });

const LOCAL_PARTS = "(FullYear|Year|Month|Date|Day|Hours|Minutes|Seconds|Milliseconds|TimezoneOffset)";

/** Patterns of names, with spaces between. The first that matches a name, or else the nearest of its owners, decides. */
const TABLE: [names: string, row: Row][] = [
  // The locale, and the time zone.
  ["String.prototype.localeCompare", node("string", "string", "data")],
  ["String.prototype.toLocale(Lower|Upper)Case", node("string", "data")],
  ["(Number|BigInt|Date).prototype.toLocale(Date|Time)?String", node("data")],
  [`Date.prototype.(get${LOCAL_PARTS}|to(Date|Time)?String)`, node("data")],
  [`Date.prototype.set${LOCAL_PARTS}`, changing("data", "number")],
  ["Date.parse atob btoa", node("data", "string")],

  // Engines differ in the last digit, and a proof has Node's for constants. `**` is rewritten to `Math.pow`.
  ["Math.(a?(sin|cos|tan)h?|atan2|cbrt|exp|expm1|log(2|10|1p)?|hypot|pow)", node("data", "number")],
  ["Number.prototype.toString", node("data", "number")],
  ["(Number.)?parseInt", node("data", "string", "number")],

  // Node's own.
  ["structuredClone performance.now crypto.randomUUID", node("data")],
  ["console.(log|info|warn|error|debug|trace|table|dir|group(End|Collapsed)?|assert)", node("data", "shown")],
  ["console.time", { by: "node", operands: ["data", "string", "shown"], keeps: true }],
  ["console.(count|timeEnd|timeLog)", node("data", "string", "shown")],
  ["(set|clear)(Timeout|Immediate) queueMicrotask Error.(captureStackTrace|stackTraceLimit)", GUEST],
  ["Symbol.(dispose|asyncDispose) (Array|Uint8Array).prototype.toLocaleString Array.prototype.join", GUEST],

  // A Buffer that an effect gives.
  ["Buffer.prototype.(to(Locale)?String|toJSON|equals|compare|includes|(i|lastI)ndexOf|read[A-Z]\\w+)", node("data")],
  ["Buffer.prototype.(write\\w*|fill|copy|swap\\d+)", changing("data")],
  ["Buffer.prototype.(constructor|slice|subarray)", GUEST],

  ["RegExp.(\\$.|input|last(Match|Paren)|(left|right)Context)", ABSENT],
  ["Intl URL URLSearchParams Text(En|De)coder Headers Response AbortSignal Buffer", ABSENT],
  ["process node:\\S+ __(dir|file)name", ABSENT],

  ["Object Function Reflect Array Map Set WeakMap WeakSet Promise Symbol Date RegExp JSON Math Uint8Array", ENGINE],
  ["String Number Boolean BigInt (Aggregate|Eval|Range|Reference|Syntax|Type|URI)?Error", ENGINE],
  ["undefined NaN Infinity parseFloat isNaN isFinite (en|de)codeURI(Component)?", ENGINE],
];

const PATTERNS = TABLE.map(
  ([names, row]) => [new RegExp(`^(?:${names.replaceAll(" ", "|").replace(/(?<!\$)\./g, "\\.")})$`), row] as const,
);

/** The row for a path such as `Math.max`, with the part of the path that it is for. None if the prover refuses it. */
export function rowOf(name: string): (Row & { name: string }) | undefined {
  const row = PATTERNS.find(([pattern]) => pattern.test(name))?.[1];
  if (row) return { ...row, name };
  return name.includes(".") ? rowOf(name.slice(0, name.lastIndexOf("."))) : undefined;
}
