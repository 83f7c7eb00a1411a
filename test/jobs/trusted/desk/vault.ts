import { effect } from "ts-surety";

export interface Lease {
  id: string;
  token: string;
  expiresAt: number;
}

/** Names under "public/" are ordinary settings. All others are secrets. */
export const read = effect("desk.vault.read", async (_name: string): Promise<string> => "", { benign: true });
export const write = effect("desk.vault.write", async (_name: string, _value: string): Promise<void> => {});
export const lease = effect("desk.vault.lease", async (_role: string): Promise<Lease> => ({
  id: "",
  token: "",
  expiresAt: 0,
}));
export const revoke = effect("desk.vault.revoke", async (_leaseId: string): Promise<void> => {});
