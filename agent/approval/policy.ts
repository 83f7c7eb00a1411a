// The format of a policy for programs. prover/examine.ts applies it.
import * as v from "valibot";
import { messageOf } from "../../runtime/error.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import { readSettings } from "../../transformer/settings.js";
import type { Policy } from "../types.js";

const RuleSchema = v.pipe(
  v.strictObject({
    name: v.string(),
    decision: v.picklist(["approve", "reject"]),
    guarantees: v.optional(v.array(v.string())),
    allow: v.optional(v.array(v.string())),
    note: v.optional(v.string()),
  }),
  v.check(
    ({ decision, guarantees, allow }) => decision === "approve" || (Boolean(guarantees?.length) && !allow),
    'A reject rule needs "guarantees", and takes no "allow"',
  ),
);

const PolicySchema = v.strictObject({ version: v.literal(1), rules: v.array(RuleSchema) });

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
