import { effect } from "ts-surety";

export interface Page {
  status: number;
  text: string;
}

export const get = effect("desk.web.get", async (_url: string): Promise<Page> => ({ status: 200, text: "" }), {
  benign: true,
});
export const post = effect(
  "desk.web.post",
  async (_url: string, _headers: Record<string, string>, _body: string): Promise<Page> => ({ status: 200, text: "" }),
);
