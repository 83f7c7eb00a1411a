import { effect } from "ts-surety";

export const complete = effect("desk.model.complete", async (_prompt: string): Promise<string> => "", { benign: true });
