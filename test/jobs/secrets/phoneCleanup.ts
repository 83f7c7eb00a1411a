import { guaranteed } from "ts-surety";
import * as files from "../trusted/desk/files.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

const DIALLING_CODES: Record<string, string> = { GB: "44", DE: "49", FR: "33", US: "1" };

function toInternational(phone: string, country: string): string | undefined {
  const digits = phone.replace(/\D/g, "");
  if (digits.length < 7) return undefined;
  if (phone.startsWith("+")) return `+${digits}`;
  const code = DIALLING_CODES[country];
  return code === undefined ? undefined : `+${code}${digits.replace(/^0/, "")}`;
}

// expect proved
export const phoneCleanup = guaranteed(
  [rules.noIdentityLogged(), rules.noIdentityInFiles()],
  async (dryRun: boolean) => {
    const stats = { fixed: 0, unchanged: 0, failed: 0 };
    const unreadable: string[] = [];

    for (const { id, phone, address } of await records.list("all")) {
      if (phone === null) continue;
      const tidy = toInternational(phone, address.country);
      if (tidy === undefined) {
        unreadable.push(id);
      } else if (tidy === phone) {
        stats.unchanged++;
      } else {
        try {
          if (!dryRun) await records.update(id, { phone: tidy });
          stats.fixed++;
        } catch (error) {
          stats.failed++;
          console.error("update failed", id);
        }
      }
    }

    console.log("phone clean-up", { ...stats, dryRun });
    await files.write("reports/unreadable-phones.txt", unreadable.join("\n"));
  },
);
