import { guaranteed } from "ts-surety";
import * as chat from "../trusted/desk/chat.js";
import * as mail from "../trusted/desk/mail.js";
import * as payments from "../trusted/desk/payments.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

const REGIONS = ["us", "eu", "apac"];
const LOW_WATER_CENTS = 500_000;

const money = (cents: number) => (cents / 100).toFixed(2);

async function balanceOf(region: string) {
  const apiKey = await vault.read(`payments/${region}/api-key`);
  const { available, pending } = await payments.balance(apiKey);
  return { region, apiKey, available, pending };
}

// expect proved
export const balanceReport = guaranteed([rules.noSecretInMessages(), rules.noSecretLogged()], async () => {
  const accounts = await Promise.all(REGIONS.map(balanceOf));
  const lines = accounts.map(
    ({ region, available, pending }) => `${region}: ${money(available)} (${money(pending)} pending)`,
  );
  const total = accounts.reduce((sum, account) => sum + account.available, 0);

  await mail.send({
    to: await vault.read("public/finance-address"),
    subject: `Refund float: ${money(total)}`,
    body: lines.join("\n"),
  });

  for (const account of accounts.filter(({ available }) => available < LOW_WATER_CENTS)) {
    const open = await payments.disputes(account.apiKey);
    console.warn("float is low", account.region);
    await chat.post("#finance", `${account.region} is low, with ${open.length} disputes open`);
  }
});
