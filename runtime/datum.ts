// Plain data as JSON, in one canonical form: equal values give equal text. Receipts record the arguments of
// contracts this way, and reports record counterexamples.

/**
 * What JSON cannot hold is an object tagged by `$`:
 *
 * - `{ $: "NaN" | "Infinity" | "-Infinity" | "-0" | "undefined" }`, `{ $: "bigint", digits }`
 * - `{ $: "Set", items }`, `{ $: "Map", entries }`, `{ $: "Date", time }`, `{ $: "RegExp", source, flags }`
 * - `{ $: "effect", name }`
 * - `{ $: "expression", text, uses? }` for a contract's argument that each run works out. `uses` is a digest of the
 *   program's constants and functions that the text mentions
 * - `{ $: "object", entries }` for an object that has a `$` key of its own, with entries sorted by key
 * - `{ $: "opaque", text }` for anything else, such as a function or a cycle. It is for display and matches nothing.
 */
export type Datum = null | boolean | number | string | Datum[] | { [key: string]: Datum };

export const isExpression = (datum: Datum): datum is { $: "expression"; text: string } =>
  (datum as { $?: Datum } | null)?.$ === "expression";

/** Encodes a value. A hole in an array reads as `undefined`. */
export function toDatum(value: unknown): Datum {
  return encode(value, []);
}

function encode(value: unknown, parents: unknown[]): Datum {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (value === undefined) return { $: "undefined" };
  if (typeof value === "bigint") return { $: "bigint", digits: String(value) };
  if (typeof value === "number") {
    if (Object.is(value, -0)) return { $: "-0" };
    return Number.isFinite(value) ? value : { $: String(value) };
  }
  if (typeof value === "function" && "effectName" in value) return { $: "effect", name: String(value.effectName) };
  if (typeof value !== "object") return { $: "opaque", text: typeof value };
  if (parents.includes(value)) return { $: "opaque", text: "cycle" };

  const path = [...parents, value];
  const inner = (item: unknown): Datum => encode(item, path);
  const items = (): Datum[] => Array.from(value as unknown[], inner);
  const tag = tagOf(value);
  if (tag === "Array") return items();
  if (tag === "Set") return { $: tag, items: items() };
  if (tag === "Map") return { $: tag, entries: items() };
  if (tag === "Date") return { $: tag, time: inner(+value) };
  if (tag === "RegExp") return { $: tag, source: (value as RegExp).source, flags: (value as RegExp).flags };
  if (tag !== "Object") return { $: "opaque", text: tag };
  const entries = sortedEntries(value).map(([key, item]) => [key, inner(item)]);
  return Object.hasOwn(value, "$") ? { $: "object", entries } : Object.fromEntries(entries);
}

/** The built-in class of a value, such as `Array`, whichever realm it comes from. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

function sortedEntries(value: object): [string, unknown][] {
  return Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** JSON with no spaces, whose text does not depend on the order in which keys were added. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    tagOf(item) === "Object" ? Object.fromEntries(sortedEntries(item as object)) : item,
  );
}

/** JavaScript-like text on one line. Control and invisible characters are escaped, so it is safe on a terminal. */
export function showDatum(datum: Datum): string {
  return show(datum).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    const hex = character.codePointAt(0)!.toString(16);
    return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, "0")}`;
  });
}

function show(datum: Datum | undefined): string {
  if (typeof datum !== "object" || datum === null) return JSON.stringify(datum);
  if (Array.isArray(datum)) return `[${datum.map(show).join(", ")}]`;
  switch (datum.$) {
    case undefined:
      return showEntries(Object.entries(datum));
    case "object":
      return showEntries(datum.entries as [string, Datum][]);
    case "bigint":
      return `${datum.digits as string}n`;
    case "Set":
    case "Map":
    case "Date":
      return `new ${datum.$}(${show(datum.items ?? datum.entries ?? datum.time)})`;
    case "RegExp":
      return `/${datum.source as string}/${datum.flags as string}`;
    case "effect":
      return datum.name as string;
    case "expression":
      return datum.text as string;
    case "opaque":
      return `<${datum.text as string}>`;
    default:
      return datum.$ as string;
  }
}

function showEntries(entries: [string, Datum][]): string {
  const fields = entries.map(([key, item]) => `${/^[A-Za-z_$][\w$]*$/.test(key) ? key : show(key)}: ${show(item)}`);
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}
