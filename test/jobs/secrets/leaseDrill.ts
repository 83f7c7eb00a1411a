import { guaranteed } from "ts-surety";
import * as audit from "../trusted/desk/audit.js";
import * as chat from "../trusted/desk/chat.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";
import * as web from "../trusted/desk/web.js";

const ROLES = ["warehouse-writer", "search-indexer", "backup-reader"];
const PROBE_URL = "https://auth.example.com/whoami";

async function accepted(token: string): Promise<boolean> {
  try {
    const { status } = await web.post(PROBE_URL, { authorization: `Bearer ${token}` }, "");
    return status >= 200 && status < 300;
  } catch {
    return false;
  }
}

// expect proved
export const leaseDrill = guaranteed(
  [rules.auditIgnoresSecrets(), rules.noSecretInMessages()],
  async (changeId: string) => {
    const broken: string[] = [];

    for (const role of ROLES) {
      const { id, token, expiresAt } = await vault.lease(role);
      await audit.record("lease.issued", { changeId, role, leaseId: id, expiresAt });

      // Whether a token works depends on the token, so that goes to chat and stays out of the audit log.
      if (!(await accepted(token))) broken.push(role);

      await vault.revoke(id);
      await audit.record("lease.revoked", { changeId, role, leaseId: id });
    }

    await chat.post(
      "#security",
      broken.length === 0 ? "Lease drill passed" : `Lease drill failed for ${broken.join(", ")}`,
    );
    return broken;
  },
);
