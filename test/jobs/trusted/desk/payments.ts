import { effect } from "ts-surety";

export interface Charge {
  id: string;
  invoice: string;
  cents: number;
  createdAt: number;
  refunded: boolean;
}

export interface Dispute {
  id: string;
  customerId: string;
  cents: number;
  reason: string;
  dueAt: number;
}

export interface Refund {
  chargeId: string;
  cents: number;
  memo: string;
}

export const balance = effect(
  "desk.payments.balance",
  async (_apiKey: string): Promise<{ available: number; pending: number }> => ({ available: 0, pending: 0 }),
  { benign: true },
);
export const charges = effect(
  "desk.payments.charges",
  async (_apiKey: string, _customerId: string): Promise<Charge[]> => [],
  { benign: true },
);
export const disputes = effect("desk.payments.disputes", async (_apiKey: string): Promise<Dispute[]> => [], {
  benign: true,
});
export const refund = effect(
  "desk.payments.refund",
  async (_apiKey: string, _refund: Refund): Promise<{ id: string }> => ({ id: "" }),
);
