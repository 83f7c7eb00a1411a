import { calls, contract, effect, logged } from "ts-surety";
import { readOptional } from "ts-surety/layers/env";
import { send } from "./mail.js";
import { read } from "./vault.js";

export const anyOf = effect("settings.anyOf", async (..._names: string[]): Promise<string> => "", { benign: true });
export const contacts = effect("settings.contacts", async (): Promise<{ name: string; phone?: string }[]> => [], {
  benign: true,
});

export const post = effect("settings.post", async (_request: { url: string; body: string }): Promise<void> => {}, {
  benign: true,
});

export const secretsOnlyHome = contract("settings.secretsOnlyHome", () =>
  calls(post)
    .where(({ url }) => !url.startsWith("https://home.example/"))
    .notDerivedFrom(read),
);
export const notInMail = contract("settings.notInMail", (names: readonly string[]) =>
  calls(send).notDerivedFrom(calls(read).where((name) => names.includes(name))),
);
export const noStripeInMail = contract("settings.noStripeInMail", () =>
  calls(send).notDerivedFrom(calls(anyOf).where((...names) => names.includes("stripe"))),
);
export const noSecretAsText = contract("settings.noSecretAsText", () => calls(send).map(String).notDerivedFrom(read));
export const mailIgnoresPhones = contract("settings.mailIgnoresPhones", () =>
  calls(send).independentOf(contacts, { fields: ["phone"] }),
);
export const logIgnoresSecrets = contract("settings.logIgnoresSecrets", () => logged().independentOf(read));
export const noTokenInMail = contract("settings.noTokenInMail", () =>
  calls(send).notDerivedFrom(calls(readOptional).where((name) => name === "TOKEN")),
);
