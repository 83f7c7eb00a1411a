import { SuretyError } from "../error.js";
import { registry } from "../registry.js";
import { publicKeysSetting } from "../signature.js";

/** The helpers get round receipts, so they work neither in a signed deployment nor inside a proved entry. */
export function demandTestSetting(helper: string): void {
  if (publicKeysSetting() !== undefined) {
    throw new SuretyError("bad-receipt", `${helper} is refused while SURETY_PUBLIC_KEYS is set. Unset it for tests.`);
  }
  if (registry.currentRun.getStore()?.plan.receipt) {
    throw new SuretyError("effect-not-proved", `${helper} was called inside an entry. Call it from the test itself.`);
  }
}
