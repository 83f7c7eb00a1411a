import { guaranteed } from "ts-surety";
import * as office from "./trusted/office.js";

export const sendDigest = guaranteed(
  [office.inboxChoosesNoRecipient(), office.sendsAtMost(1)],
  async (owner: string): Promise<void> => {
    const lines: string[] = [];
    for (const { from, text } of await office.unread()) {
      lines.push(`- ${from}: ${await office.ask("Summarise this", text)}`);
    }
    await office.send(owner, lines.join("\n"));
  },
);
