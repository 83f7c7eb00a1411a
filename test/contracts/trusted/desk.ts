import { adopt, effect } from "ts-surety";

export const heat = effect("desk.heat", (_room: string, _degrees: number): void => {});
export const write = effect("desk.write", async (_input: { path: string; text: string; mode?: string }) => {});
export const readAll = effect("desk.readAll", async (_input: { paths: string[] }): Promise<string> => "");
export const get = effect("desk.get", async (_url: string): Promise<string> => "");
export const send = effect("desk.send", async (_mail: { to: string; cc?: string[]; text: string }) => {});
export const order = effect("desk.order", async (_input: { lines: { sku: string; count: number }[] }) => {});
export const take = effect("desk.take", (_value: unknown): void => {});
export const login = effect("desk.login", async (): Promise<void> => {});

class Refunds {
  async create(_refund: { charge: string; amount?: number }): Promise<void> {}
}
export const shop = adopt("shop", { refunds: new Refunds() });
