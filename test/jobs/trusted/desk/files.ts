import { effect } from "ts-surety";

export const read = effect("desk.files.read", async (_path: string): Promise<string | null> => null, { benign: true });
export const write = effect("desk.files.write", async (_path: string, _text: string): Promise<void> => {});
