import { adopt, effect, scope } from "ts-surety";

export const put = effect("db.put", async (_text: string): Promise<void> => {}, { benign: true });
export const get = effect("db.get", async (): Promise<string> => "", { benign: true });
export const transaction = scope("db.transaction", <T>(body: () => Promise<T>): Promise<T> => body(), {
  transaction: true,
  benign: true,
});
export const retrying = scope("db.retrying", <T>(body: () => Promise<T>): Promise<T> => body(), { benign: true });

const table = {
  find: async (_id: string): Promise<{ id: string }> => ({ id: "" }),
  save: async <T>(rows: T): Promise<T> => rows,
};
export const rows = adopt("db.rows", table, { benign: ["*"] });
