import { effect } from "ts-surety";

export const post = effect("desk.chat.post", async (_channel: string, _text: string): Promise<void> => {});
