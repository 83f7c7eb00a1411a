// The format of a policy for programs, and what a rule lets stay free. prover/examine.ts proves its guarantees.
import * as v from "valibot";
import { messageOf } from "../../runtime/error.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import { readSettings } from "../../transformer/settings.js";
import type { Free, Policy, Rule } from "../types.js";

export const EVERY_ARGUMENT = "*";

const FreeSchema = v.strictObject({ arguments: v.optional(v.array(v.string())), calls: v.optional(v.boolean()) });

const RuleSchema = v.pipe(
  v.strictObject({
    name: v.string(),
    decision: v.picklist(["approve", "reject"]),
    guarantees: v.optional(v.array(v.string())),
    allow: v.optional(v.array(v.string())),
    free: v.optional(v.record(v.string(), FreeSchema)),
    note: v.optional(v.string()),
  }),
  v.check(
    ({ decision, guarantees, allow, free }) =>
      decision === "approve" || (Boolean(guarantees?.length) && !allow && !free),
    'A reject rule needs "guarantees", and takes no "allow" or "free"',
  ),
);

const PolicySchema = v.pipe(
  v.strictObject({ version: v.picklist([1, 2]), rules: v.array(RuleSchema) }),
  v.check(({ version, rules }) => version > 1 || !rules.some(({ free }) => free), '"free" needs "version": 2'),
);

/** What stays free of an effect that the rule does not allow to, if anything does. */
export function beyond({ allow = [], free = {} }: Rule, effect: string, left: Free): Partial<Free> | undefined {
  if (allow.includes(effect)) return undefined;
  const { arguments: listed = [], calls = false } = Object.hasOwn(free, effect) ? free[effect]! : {};
  const isListed = (path: string): boolean =>
    listed.some((each) => each === EVERY_ARGUMENT || path === each || path.startsWith(`${each}.`));
  const paths = left.arguments.filter((path) => !isListed(path));
  const more = { ...(paths.length > 0 && { arguments: paths }), ...(left.calls && !calls && { calls: true }) };
  return Object.keys(more).length > 0 ? more : undefined;
}

export function parsePolicy(value: unknown, label: string): Policy {
  const parsed = v.safeParse(PolicySchema, value);
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  throw new ConfigurationError("option", `${label}, at ${v.getDotPath(issue) ?? "its top"}: ${issue.message}.`);
}

export function readPolicy(file: string): Policy {
  let value: unknown;
  try {
    value = readSettings(file);
  } catch (error) {
    throw new ConfigurationError("option", `The policy ${file} cannot be read: ${messageOf(error)}`);
  }
  return parsePolicy(value, file);
}
