import { effect } from "ts-surety";

export interface Customer {
  id: string;
  company: string;
  email: string;
  plan: "free" | "team" | "enterprise";
  seats: number;
  renewsAt: number;
  tags: string[];
  address: { city: string; country: string };
  phone: string | null;
  taxId: string;
  dateOfBirth: string;
  riskScore: number;
  staffNotes: string;
}

export interface Agent {
  id: string;
  email: string;
  queues: string[];
  onShift: boolean;
}

export const list = effect("desk.records.list", async (_segment: string): Promise<Customer[]> => [], { benign: true });
export const get = effect("desk.records.get", async (_id: string): Promise<Customer | null> => null, { benign: true });
export const agents = effect("desk.records.agents", async (): Promise<Agent[]> => [], { benign: true });
export const update = effect(
  "desk.records.update",
  async (_id: string, _patch: { phone?: string; tags?: string[] }): Promise<void> => {},
);
