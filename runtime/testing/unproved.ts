import { planFor } from "../plan.js";
import { unseal } from "../registry.js";
import { inRun } from "../run.js";
import type { Contract } from "../types.js";
import { demandTestSetting } from "./guard.js";

/**
 * Calls `body` in a run that needs no receipt, so that a layer's unit tests can call its effects. `requires`,
 * identifiers and `ensures` are checked, and `contracts` are monitored. Argument types come from a receipt, so they are
 * not checked, and a layer's policy is monitored only if it is among `contracts`.
 *
 * @example
 * await expect(runUnproved(() => send("eve@evil.example"), [onlyDomain("corp.example")])).rejects.toThrow();
 */
export function runUnproved<T>(body: () => T, contracts: readonly Contract[] = []): T {
  demandTestSetting("runUnproved");
  const plan = planFor(
    "The test",
    contracts.map((contract) => unseal("contract", contract)),
  );
  return inRun(plan, body, false) as T;
}
