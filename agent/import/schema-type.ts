// A JSON Schema as a TypeScript type. What a type cannot say is left to the server, and what is not understood is
// `unknown`. Only references within the schema are followed, so nothing is fetched or read.
import { tagOf } from "../../runtime/datum.js";
import type { Server } from "./config.js";
import { comment, propertyName, quoted } from "./quoting.js";

type Schema = Record<string, unknown>;

const UNKNOWN = "unknown";
/** References are written out, so a small schema could otherwise make a huge type. */
const MAX_NODES = 2000;
const MAX_DEPTH = 32;
/** Shown beside a property's description. */
const NOTED = "default format pattern minimum maximum minLength maxLength minItems maxItems".split(" ");
const PRIMITIVES = new Map<unknown, string>([
  ["integer", "number"],
  ...["string", "number", "boolean", "null"].map((name) => [name, name] as const),
]);

const isSchema = (value: unknown): value is Schema => tagOf(value) === "Object";
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const indented = (text: string): string => text.replace(/^/gm, "  ");

/** A type, as the members of a union. */
type Members = string[];

const union = (members: Members): Members => (members.includes(UNKNOWN) ? [UNKNOWN] : [...new Set(members)]);
const spelt = (members: Members): string => members.join(" | ") || "never";
const grouped = (members: Members): string => (members.length > 1 ? `(${spelt(members)})` : spelt(members));

function intersection(parts: Members[]): Members {
  const [only = [UNKNOWN], ...others] = parts.filter(([first]) => first !== UNKNOWN);
  return others.length === 0 ? only : [`(${[only, ...others].map(grouped).join(" & ")})`];
}

/** Whether `{}` may not do as a tool's input. */
export const needsInput = (schema: Schema): boolean =>
  listIn(schema.required).length > 0 || ["$ref", "allOf", "anyOf", "oneOf"].some((key) => schema[key]);

/** Whether a tool's input may hold anything at all. */
export const takesInput = (schema: Schema): boolean =>
  needsInput(schema) ||
  Object.keys(schema.properties ?? {}).length > 0 ||
  Boolean(schema.additionalProperties || schema.patternProperties);

export function typeOf(root: Schema, redact: Server["redact"]): string {
  let nodes = 0;

  function membersOf(schema: unknown, outer: readonly Schema[]): Members {
    if (schema === false) return [];
    if (!isSchema(schema) || outer.includes(schema) || outer.length > MAX_DEPTH || ++nodes > MAX_NODES)
      return [UNKNOWN];
    const inner = (each: unknown): Members => membersOf(each, [...outer, schema]);
    const parts = [
      ...(typeof schema.$ref === "string" ? [inner(referenced(schema.$ref))] : []),
      ...listIn(schema.allOf).map(inner),
      ...[schema.anyOf, schema.oneOf].filter(Array.isArray).map((options) => union(options.flatMap(inner))),
    ];
    const isComposed = parts.some(([first]) => first !== UNKNOWN);
    const members = intersection([ownMembers(schema, inner, isComposed), ...parts]);
    return schema.nullable === true ? union([...members, "null"]) : members;
  }

  function referenced(reference: string): unknown {
    const [start, ...steps] = reference.split("/");
    const keys = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const below = (holder: unknown, key: string): unknown =>
      Object.hasOwn(Object(holder) as object, key) ? (holder as Schema)[key] : undefined;
    return start === "#" ? keys.reduce(below, root) : undefined;
  }

  function ownMembers(schema: Schema, inner: (each: unknown) => Members, isComposed: boolean): Members {
    const values = "const" in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
    if (values) return union(values.map(literal));
    const implied = schema.properties ? "object" : schema.items ? "array" : UNKNOWN;
    return union(
      [schema.type ?? implied].flat().map((kind) => {
        if (kind === "object") return objectOf(schema, inner, isComposed);
        if (kind !== "array") return PRIMITIVES.get(kind) ?? UNKNOWN;
        // A tuple is any list of its elements' types.
        const listed = listIn(schema.prefixItems ?? schema.items);
        const rest = Array.isArray(schema.items)
          ? (schema.additionalItems ?? false)
          : (schema.items ?? listed.length === 0);
        return `${grouped(union([...listed, rest].flatMap(inner)))}[]`;
      }),
    );
  }

  function literal(value: unknown): string {
    if (typeof value === "string" && redact(value) !== value) return "string";
    return typeof value === "object" && value !== null ? UNKNOWN : quoted(value as string);
  }

  /** An effect's body gets only what is declared, so other properties are declared only where they are invited. */
  function objectOf(schema: Schema, inner: (each: unknown) => Members, isComposed: boolean): string {
    const required = listIn(schema.required).filter((name) => typeof name === "string");
    const declared = Object.entries(isSchema(schema.properties) ? schema.properties : {});
    const { additionalProperties: more, patternProperties } = schema;
    if (declared.length === 0 && isComposed && !more && !patternProperties) return UNKNOWN;
    if (declared.length === 0) return `{ [key: string]: ${patternProperties ? UNKNOWN : spelt(inner(more))} }`;
    const undeclared = isComposed ? [] : required.filter((name) => !declared.some(([own]) => own === name));
    const properties = [...declared, ...undeclared.map((name) => [name, true] as const)].flatMap(([name, of]) => [
      ...comment(redact(notesOn(of))),
      `${propertyName(name)}${required.includes(name) ? "" : "?"}: ${spelt(inner(of))};`,
    ]);
    const index = more || patternProperties ? [`[key: string]: ${UNKNOWN};`] : [];
    return `{\n${indented([...properties, ...index].join("\n"))}\n}`;
  }

  /** Each text is redacted before it is escaped, or a secret might no longer be found. */
  function notesOn(schema: unknown): string {
    if (!isSchema(schema)) return "";
    const hidden = (_key: string, value: unknown): unknown => (typeof value === "string" ? redact(value) : value);
    const notes = NOTED.filter((key) => key in schema).map((key) => `${key} ${JSON.stringify(schema[key], hidden)}`);
    const description = typeof schema.description === "string" ? schema.description : "";
    return notes.length > 0 ? `${description} (${notes.join(", ")})` : description;
  }

  const type = spelt(membersOf(root, []));
  return type === UNKNOWN ? `{ [key: string]: ${UNKNOWN} }` : type;
}
