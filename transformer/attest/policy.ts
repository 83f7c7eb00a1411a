// A platform team's demands of a build. A rule that could not be understood is an error, never skipped.
import * as v from "valibot";
import { overlap } from "../../runtime/adopted/paths.js";
import { isExpression, showDatum, type Datum } from "../../runtime/datum.js";
import { ConfigurationError } from "../report/catalogue.js";
import { readSettings } from "../settings.js";
import type { AttestedReceipt, Layers } from "./attestation.js";
import { implies } from "./implication.js";

const Guarantee = v.strictObject({ name: v.string(), args: v.array(v.custom<Datum>(() => true)) });
export type Guarantee = v.InferOutput<typeof Guarantee>;

const Names = v.optional(v.array(v.pipe(v.string(), v.nonEmpty())), []);
const Guarantees = v.array(Guarantee);

const Policy = v.strictObject({
  version: v.literal(1),
  /** Each named entry must exist, and must state these. Without `file`, every entry of that name must. */
  entries: v.optional(
    v.array(v.strictObject({ name: v.string(), file: v.optional(v.string()), guarantees: Guarantees })),
    [],
  ),
  /** Every entry that can reach the effect must state these. */
  effects: v.optional(v.array(v.strictObject({ name: v.string(), guarantees: Guarantees })), []),
  /** The digests that trusted files must have, so that a contract cannot be loosened at its source. */
  layers: v.optional(v.record(v.string(), v.string()), {}),
  forbidEffects: Names,
  /** The effects and contracts in these rules that a build's layers need not have. */
  mayBeAbsent: Names,
  /** The deployed files and folders that may use `ts-surety/testing`. */
  allowTesting: Names,
  refuseWarnings: v.optional(
    v.union([v.boolean(), v.array(v.picklist(["idle", "unconstrained", "recommended", "trivial"]))]),
    false,
  ),
  /** No entry may call a client that was adopted with `outsideRuns: "allow"`. Left out, no rule may name one. */
  refuseOutsideRuns: v.optional(v.boolean()),
  /** An assumption is refused if it contains one of these. */
  refuseAssumptions: Names,
});
export type Policy = v.InferOutput<typeof Policy>;

export function readPolicy(file: string): Policy {
  try {
    return v.parse(Policy, readSettings(file));
  } catch (error) {
    const field = v.isValiError(error) && v.getDotPath(error.issues[0]);
    throw new ConfigurationError(
      "option",
      `The policy ${file} cannot be read${field ? ` at "${field}"` : ""}: ${(error as Error).message}`,
    );
  }
}

/** A receipt that is in the deployed code, and that no attestation vouches for. */
export interface Unattested {
  file: string;
  receipt: AttestedReceipt;
}

/** An unattested receipt can break a rule, but cannot stand in for an entry or a layer that is demanded. */
export function breaches(
  policy: Policy,
  receipts: AttestedReceipt[],
  unattested: Unattested[],
  imports: Layers["imports"],
): string[] {
  const all = [...receipts.map((receipt) => ({ file: receipt.entry.file, receipt })), ...unattested];
  const absent = policy.entries
    .filter((rule) => !receipts.some((receipt) => names(rule, receipt)))
    .map(({ name, file }) => `The policy demands an entry ${name}${file ? ` in ${file}` : ""}, and none is proved.`);
  const layers = Object.entries(policy.layers).flatMap(([file, pinned]) => {
    if (!receipts.some(({ digests }) => digests[file]))
      return [`The policy pins the layer ${file}, which no proof read.`];
    const other = all.map(({ receipt }) => receipt.digests[file]).find((digest) => digest && digest !== pinned);
    return other
      ? [
          `The layer ${file}, with the untrusted files that it imports, is not the one that the policy pins. Its digest is ${other}.`,
        ]
      : [];
  });
  const unpinned = imports
    .filter(([layer, next]) => Object.hasOwn(policy.layers, layer) && !Object.hasOwn(policy.layers, next))
    .map(([layer, next]) => {
      const digest = receipts.find(({ digests }) => digests[layer] && digests[next])?.digests[next];
      return `The pinned layer ${layer} imports ${next}, which the policy must pin too. Its digest is ${digest}.`;
    });
  const ofEntries = all.flatMap(({ file, receipt }) =>
    breachesOf(policy, receipt).map((breach) => `${receipt.entry.name} (${file}) ${breach}`),
  );
  return [...absent, ...layers, ...unpinned, ...ofEntries];
}

function names(rule: Policy["entries"][number], { entry }: AttestedReceipt): boolean {
  return rule.name === entry.name && (rule.file ?? entry.file) === entry.file;
}

function breachesOf(policy: Policy, receipt: AttestedReceipt): string[] {
  const { refuseWarnings, refuseAssumptions, forbidEffects } = policy;
  const reaches = (name: string): boolean => receipt.effects.some((effect) => overlap(name, effect.name));
  const rules = [
    ...policy.entries.filter((rule) => names(rule, receipt)),
    ...policy.effects.filter(({ name }) => reaches(name)),
  ];
  const proved = [...receipt.contracts, ...receipt.policies];
  const isRefused = (kind: string): boolean =>
    Array.isArray(refuseWarnings) ? refuseWarnings.some((one) => one === kind) : refuseWarnings;
  return [
    ...rules
      .flatMap((rule) => rule.guarantees)
      .filter((demand) => !proved.some((use) => implies(use, demand, use)))
      .map(
        (demand) => `does not guarantee ${showGuarantee(demand)}, which the policy demands.${nearMiss(demand, proved)}`,
      ),
    ...forbidEffects.filter(reaches).map((name) => `can reach ${name}, which the policy forbids.`),
    ...(policy.refuseOutsideRuns ? (receipt.outsideRuns ?? []) : []).map(
      (client) => `calls ${client}, which code outside any run may call too, and the policy refuses that.`,
    ),
    ...receipt.warnings
      .filter(({ kind }) => isRefused(kind))
      .map(({ message }) => `has a warning that the policy refuses: ${message}`),
    ...receipt.assumptions
      .filter((assumption) => refuseAssumptions.some((text) => assumption.includes(text)))
      .map((assumption) => `rests on an assumption that the policy refuses: ${assumption}`),
  ];
}

function nearMiss(demand: Guarantee, proved: Guarantee[]): string {
  const use = proved.find(({ name }) => name === demand.name);
  if (!use) return "";
  const written = use.args.some(isExpression) ? ` A policy writes its "args" as ${JSON.stringify(use.args)}.` : "";
  return ` It guarantees ${showGuarantee(use)}, which is not known to imply that.${written}`;
}

export function showGuarantee({ name, args }: Guarantee): string {
  return `${name}(${args.map(showDatum).join(", ")})`;
}
