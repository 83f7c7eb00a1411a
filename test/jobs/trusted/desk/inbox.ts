import { effect } from "ts-surety";

export interface Ticket {
  id: string;
  customerId: string;
  from: string;
  subject: string;
  body: string;
  urgent: boolean;
  receivedAt: number;
}

export const unread = effect("desk.inbox.unread", async (_queue: string): Promise<Ticket[]> => [], { benign: true });
export const note = effect("desk.inbox.note", async (_ticketId: string, _text: string): Promise<void> => {});
export const close = effect("desk.inbox.close", async (_ticketId: string): Promise<void> => {});
