import { effect } from "ts-surety";

export type Details = Record<string, string | number | boolean>;

export const record = effect("desk.audit.record", async (_event: string, _details: Details): Promise<void> => {});
