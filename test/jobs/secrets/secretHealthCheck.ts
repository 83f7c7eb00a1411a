import { guaranteed } from "ts-surety";
import * as chat from "../trusted/desk/chat.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

type Health = "ok" | "missing" | "placeholder" | "weak" | "reused";

const WATCHED = ["payments/api-key", "webhooks/signing-key", "warehouse/password", "pager/token"];
const PLACEHOLDER = /^(changeme|todo|x+)$/i;

function assess(value: string, seen: Set<string>): Health {
  if (value === "") return "missing";
  if (PLACEHOLDER.test(value)) return "placeholder";
  if (seen.has(value)) return "reused";
  return value.length < 24 ? "weak" : "ok";
}

// expect proved
export const secretHealthCheck = guaranteed(
  [rules.noSecretInMessages(), rules.noSecretLogged(), rules.noSecretReturned()],
  async () => {
    const seen = new Set<string>();
    const report = new Map<string, string>();

    for (const name of WATCHED) {
      const value = (await vault.read(name).catch(() => "")).trim();
      report.set(name, assess(value, seen));
      seen.add(value);
    }

    const problems = [...report].filter(([, health]) => health !== "ok");
    console.log(`${problems.length} of ${WATCHED.length} secrets need attention`);
    if (problems.length > 0) {
      await chat.post("#security", problems.map(([name, health]) => `${name}: ${health}`).join("\n"));
    }
    return Object.fromEntries(report);
  },
);
