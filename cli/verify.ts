import type { KeyObject } from "node:crypto";
import fs from "node:fs";
import { parseArgs } from "node:util";
import v8 from "node:v8";
import { publicKeys } from "../transformer/attest/keys.js";
import { readPolicy } from "../transformer/attest/policy.js";
import { verify } from "../transformer/attest/verify.js";
import { ConfigurationError, plural, printable } from "../transformer/report/catalogue.js";
import { UsageError } from "./command.js";

export const usage = `Usage: surety verify OUTDIR [--key PUBLIC.pem]... [--ignore-signature] [--policy FILE]

Holds a build's output, and the dependencies that its proofs read, to its attestation.

  --key               A key that may have signed the build. Default: those in SURETY_PUBLIC_KEYS
  --ignore-signature  Check a signed build with no key. That detects drift, not forgery
  --policy            A JSON file of guarantees to demand, and of effects, warnings and assumptions to refuse

Exit 0: it may be deployed. Exit 1: it may not, and why. Exit 2: usage or configuration.`;

export function run(args: string[]): number {
  // Node can hang for ever if it ends while V8 optimises a function, which this command is short enough to meet.
  v8.setFlagsFromString("--no-opt");
  const options = {
    key: { type: "string", multiple: true },
    "ignore-signature": { type: "boolean" },
    policy: { type: "string", multiple: true },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [outDir] = positionals;
  if (!outDir || positionals.length > 1) throw new UsageError("Name one output folder.");
  const [policy, another] = (values.policy ?? []).map(readPolicy);
  if (another) throw new UsageError("Give one policy.");
  const keys = trustedKeys(values.key);
  const isIgnored = values["ignore-signature"];
  if (isIgnored && keys.length > 0) throw new UsageError("A key is given, so the signature cannot be ignored.");

  const { faults, receipts, unchecked } = verify(outDir, isIgnored ? undefined : keys, policy);
  for (const fault of faults) console.error(`refused: ${printable(fault)}`);
  for (const name of unchecked)
    console.error(
      `warning: No entry uses "${printable(name)}", and this attestation does not say whether a layer has it. Rebuild to check that.`,
    );
  if (faults.length > 0) return 1;
  const signature = keys.length > 0 ? "The signature holds." : "No key was given, so no signature was checked.";
  const proved = `${plural(receipts.length, "entry", "entries")} proved`;
  console.log(`Verified ${printable(outDir)}: ${proved}${policy ? ", within the policy" : ""}. ${signature}`);
  return 0;
}

/** An empty variable is a key that failed to arrive, so it is refused and not ignored. */
function trustedKeys(files?: string[]): KeyObject[] {
  const fromEnvironment = process.env.SURETY_PUBLIC_KEYS;
  if (!files) return fromEnvironment === undefined ? [] : publicKeys(fromEnvironment, "SURETY_PUBLIC_KEYS");
  return files.flatMap((file) => {
    // The argument is not quoted back: it may be a key's text, given by mistake.
    if (!fs.existsSync(file) || fs.statSync(file).isDirectory())
      throw new ConfigurationError("key", "--key does not name a file.");
    return publicKeys(fs.readFileSync(file, "utf8"), file);
  });
}
