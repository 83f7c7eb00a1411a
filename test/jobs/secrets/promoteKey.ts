import { guaranteed } from "ts-surety";
import * as chat from "../trusted/desk/chat.js";
import * as payments from "../trusted/desk/payments.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

const LIVE = "payments/api-key";
const STAGED = "payments/api-key-next";

async function works(apiKey: string): Promise<boolean> {
  try {
    await payments.balance(apiKey);
    return true;
  } catch {
    return false;
  }
}

// expect proved
export const promoteKey = guaranteed([rules.noSecretInMessages(), rules.noSecretReturned()], async () => {
  // Settings come first: once the vault has been handed a key, anything it gives back may hold that key.
  const channel = await vault.read("public/ops-channel");
  const announce = (text: string) => chat.post(channel, `Key rotation: ${text}`);
  const [live, staged] = await Promise.all([vault.read(LIVE), vault.read(STAGED)]);

  if (staged === "" || staged === live) return "nothing-staged";
  if (!(await works(staged))) {
    await announce("the provider refused the staged key");
    return "refused";
  }

  try {
    await vault.write(`${LIVE}-previous`, live);
    await vault.write(LIVE, staged);
    await vault.write(STAGED, "");
  } catch {
    await announce("the vault could not be updated, so check which key is live");
    return "incomplete";
  }

  await announce("the staged key is live");
  return "promoted";
});
