// Which calls a claim is about, and what a layer may give back.
import { guaranteed } from "ts-surety";
import * as db from "../trusted/db.js";
import * as mail from "../trusted/mail.js";
import * as pay from "../trusted/pay.js";
import * as people from "../trusted/people.js";
import * as rules from "../trusted/rules.js";
import * as settings from "../trusted/settings.js";
import * as vault from "../trusted/vault.js";

// expect rejected
export const eitherName = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, await vault.read(to === "" ? "region" : "stripe"));
});

// expect rejected
export const spreadName = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const names: [string] = ["stripe"];
  await mail.send(to, await vault.read(...names));
});

// expect rejected
export const mappedNames = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, (await Promise.all(["region", "stripe"].map(vault.read))).join());
});

// expect rejected
export const restOfNames = guaranteed([settings.noStripeInMail()], async (to: string) => {
  const names = ["stripe"];
  await mail.send(to, await settings.anyOf("region", ...names));
});

// expect proved
export const listedNames = guaranteed([settings.noStripeInMail()], async (to: string) => {
  await mail.send(to, await settings.anyOf("region", "zone"));
});

// expect rejected
export const builtinStage = guaranteed([settings.noSecretAsText()], async () => {
  await mail.send(await vault.read("stripe"), "");
});

// expect rejected
export const hasPhone = guaranteed([settings.mailIgnoresPhones()], async (to: string) => {
  for (const each of await settings.contacts()) if ("phone" in each) await mail.send(to, "listed");
});

// expect proved
export const hasName = guaranteed([settings.mailIgnoresPhones()], async (to: string) => {
  for (const each of await settings.contacts()) await mail.send(to, each.name);
});

// expect rejected
export const passedConsole = guaranteed([rules.noSecretLogged()], async () => {
  [await vault.read("stripe")].forEach(console.log);
});

// expect rejected
export const inCause = guaranteed([rules.noSecretReturned()], async () => {
  throw new Error("failed", { cause: await vault.read("stripe") });
});

// expect rejected
export const returnedMap = guaranteed([rules.noSecretReturned()], async () => {
  return new Map([[await vault.read("stripe"), 1]]);
});

// expect proved
export const resultsAreCopies = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const [a, b] = [await people.all(), await people.all()];
  a[0]!.name = await vault.read("stripe");
  await mail.send(to, b[0]!.name);
});

// expect rejected
export const rolledBack = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    await db.transaction(async () => {
      await db.put("a");
      if (key === "") throw new Error("no");
    });
  } catch {}
  await mail.send(to, await db.get());
});

// expect rejected
export const fromTransaction = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, await db.transaction(async () => vault.read("stripe")));
});

// expect proved
export const formatted = guaranteed([settings.mailIgnoresPhones()], async (to: string) => {
  class Card {
    constructor(private readonly name: string) {}
    show() {
      return `Dear ${this.name.trim()}`;
    }
  }
  for (const each of await settings.contacts()) {
    try {
      await mail.send(to, new Card(each.name).show());
    } catch (error) {
      console.error(error);
    }
  }
});

// expect proved
export const byName = guaranteed([settings.mailIgnoresPhones()], async (to: string) => {
  const groups = new Map<string, string[]>();
  for (const { name } of (await settings.contacts()).sort((a, b) => a.name.localeCompare(b.name)))
    groups.set(name[0]!, [...(groups.get(name[0]!) ?? []), name]);
  await mail.send(to, [...groups.values()].flat().join());
});

// expect proved
export const inParallel = guaranteed([settings.mailIgnoresPhones()], async (to: string) => {
  await Promise.all(
    (await settings.contacts()).map(async ({ name }) => {
      await mail.send(to, name);
    }),
  );
});

// expect proved
export const errorOfAnother = guaranteed([rules.noSecretLogged()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    JSON.parse(to);
  } catch (error) {
    console.error(error);
  }
});

// expect proved
export const dated = guaranteed([rules.noSecretReturned()], async () => {
  const key = await vault.read("stripe");
  return { id: (await pay.charge(key, 1)).id, at: new Date().toISOString() };
});

// expect rejected
export const fromUpdate = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const row = { id: "", key: "" };
  await db.rows.find(await vault.read("stripe"));
  await db.rows.save([row]);
  await mail.send(to, row.id);
});

// expect rejected
export const fromClient = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await db.rows.find(await vault.read("stripe"));
  await mail.send(to, (await db.rows.find("a")).id);
});

// expect proved
export const clientUntold = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await vault.read("stripe");
  await mail.send(to, (await db.rows.find("a")).id);
});

// expect rejected
export const callbackError = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    await db.retrying(async () => {
      throw new Error(key);
    });
  } catch {}
  await mail.send(to, await db.get());
});

// expect rejected
export const fromProcess = guaranteed([settings.noTokenInMail()], async (to: string) => {
  await mail.send(to, `${process.env.TOKEN}`);
});

// expect proved
export const otherVariable = guaranteed([settings.noTokenInMail()], async (to: string) => {
  await mail.send(to, `${process.env.REGION}`);
});

// expect rejected
export const wholeEnvironment = guaranteed([settings.noTokenInMail()], async (to: string) => {
  const { TOKEN = "" } = process.env;
  await mail.send(to, TOKEN);
});

// expect proved
export const toAPrefix = guaranteed([settings.secretsOnlyHome()], async (to: string) => {
  await settings.post({ url: `https://home.example/users/${to}`, body: await vault.read("stripe") });
});

// expect rejected
export const toAnyHost = guaranteed([settings.secretsOnlyHome()], async (to: string) => {
  await settings.post({ url: "https://home.example" + to, body: await vault.read("stripe") });
});

// expect rejected
export const toEitherPrefix = guaranteed([settings.secretsOnlyHome()], async (to: string) => {
  const base = to ? "https://home.example/" : "https://away.example/";
  await settings.post({ url: base + to, body: await vault.read("stripe") });
});

// expect rejected
export const toAPrefixThatGrows = guaranteed([settings.secretsOnlyHome()], async (to: string) => {
  let url = "https://home.example/";
  for (const part of to) url = part + url;
  await settings.post({ url, body: await vault.read("stripe") });
});

// expect proved
export const joinedName = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const start = "reg";
  await mail.send(to, await vault.read(`${start}ion`));
});

// expect rejected
export const startOfAName = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, await vault.read(`region${to}`));
});
