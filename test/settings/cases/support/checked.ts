import assert from "node:assert";
import { hostname } from "node:os";

function loadConfig(env = process.env) {
  const limit = Number(env.LIMIT ?? 5);
  if (!(limit > 0 && limit <= 100)) throw new Error("LIMIT is out of range");
  const loose = Number(env.LOOSE ?? 5);
  if (loose < 0 || loose > 100) throw new Error("LOOSE is out of range");
  return { limit, loose };
}
export const loaded = loadConfig();
export const placed = { ...loadConfig(), root: process.cwd(), host: hostname() };

if (!process.env.OWNER?.endsWith("@corp.example")) {
  console.error("OWNER must be a company address");
  process.exit(1);
}
export const PORT = Number(process.env.PORT);
export const OWNER = process.env.OWNER;

export const { DEPUTY = "deputy@corp.example" } = process.env;
export const FEE = Number(process.env.FEE);
assert(DEPUTY.endsWith("@corp.example"));

function validate(): void {
  if (!(FEE >= 1 && FEE <= 3)) throw new RangeError("FEE");
}
validate();

// The variable is changed between the check and the read.
if (!process.env.AUDITOR?.endsWith("@corp.example")) throw new Error("AUDITOR");
process.env.AUDITOR = process.env.OVERRIDE;
export const AUDITOR = process.env.AUDITOR!;
