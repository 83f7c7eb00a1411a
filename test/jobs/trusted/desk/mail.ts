import { effect } from "ts-surety";

export interface Mail {
  to: string;
  subject: string;
  body: string;
}

export const send = effect("desk.mail.send", async (_mail: Mail): Promise<{ id: string }> => ({ id: "" }));
