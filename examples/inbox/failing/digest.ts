import { guaranteed } from "ts-surety";
import * as office from "../src/trusted/office.js";

// The model reads the messages, so whoever wrote one can choose its answer.
export const sendDigest = guaranteed(
  [office.inboxChoosesNoRecipient(), office.sendsAtMost(1)],
  async (owner: string): Promise<void> => {
    const messages = await office.unread();
    const digest = messages.map(({ text }) => text).join("\n");
    const reader = await office.ask("Who should read this?", digest);
    await office.send(reader || owner, digest);
  },
);
