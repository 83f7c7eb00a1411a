// What a layer can give back, and when; and receivers that have no such method.
import { guaranteed } from "ts-surety";
import * as mail from "../trusted/mail.js";
import * as notes from "../trusted/notes.js";
import * as people from "../trusted/people.js";
import * as rules from "../trusted/rules.js";
import * as vault from "../trusted/vault.js";

// expect proved
export const loadedBeforeItIsSaved = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const note = await notes.load("key");
  await Promise.all(["a", "b"].map(async (name) => notes.save(name, await vault.read("stripe"))));
  await mail.send(to, note);
});

// expect unknown
export const loadedInTheNextRound = guaranteed([rules.noSecretInMail()], async (to: string) => {
  for (let round = 0; round < 2; round++) {
    await mail.send(to, await notes.load("key"));
    await notes.save("key", await vault.read("stripe"));
  }
});

// expect unknown
export const loadedMeanwhile = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const note = notes.load("key");
  await notes.save("key", await vault.read("stripe"));
  await mail.send(to, await note);
});

// expect unknown
export const savedByAnEarlierTask = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const saving = vault.read("stripe").then((key) => notes.save("key", key));
  await people.all();
  await mail.send(to, await notes.load("key"));
  await saving;
});

// expect unknown
export const loadedByALaterCall = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const report = async () => mail.send(to, await notes.load("key"));
  await report();
  await notes.save("key", await vault.read("stripe"));
  await report();
});

// expect unknown
export const loadedByATaskLeftBehind = guaranteed([rules.noSecretInMail()], async (to: string) => {
  let note = Promise.resolve("");
  await (async () => {
    note = (async () => (await people.all(), await notes.load("key")))();
  })();
  await notes.save("key", await vault.read("stripe"));
  await mail.send(to, await note);
});

async function twice(to: string, isFirst: boolean): Promise<void> {
  await mail.send(to, await notes.load("key"));
  await notes.save("key", await vault.read("stripe"));
  if (isFirst) await twice(to, false);
}

// expect unknown
export const loadedByRecursion = guaranteed([rules.noSecretInMail()], twice);

// expect proved
export const eitherList = guaranteed([rules.noPhoneInMail()], async (to: string) => {
  const [rows] = await Promise.all([people.all(), notes.load("key")]);
  await mail.send(to, rows.map(({ email }) => email).join());
});

// expect rejected
export const borrowedForNothing = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  await Promise.all(
    {}.toString
      .call(null)
      .split(" ")
      .map(() => mail.send(to, key)),
  );
});

// expect proved
export const guardedRow = guaranteed([rules.noPhoneInMail()], async (to: string) => {
  const [row] = await people.all();
  await mail.send(to, JSON.stringify({ who: row && { name: row.name } }));
});

// expect refuted
export const rowOrElse = guaranteed([rules.noPhoneInMail()], async (to: string) => {
  const [row] = await people.all();
  await mail.send(to, JSON.stringify({ who: row || { name: "" } }));
});

// expect proved
export const matchedAndDropped = guaranteed([rules.noSecretReturned()], async () =>
  /^sk_/.test(await vault.read("stripe")) ? "live" : "test",
);

// expect unknown
export const matchedAndKept = guaranteed(
  [rules.noSecretReturned()],
  async () => /^sk_(?<rest>.*)/.exec(await vault.read("stripe"))?.groups?.rest,
);

// expect rejected
export const boundToNothing = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  await Promise.all(
    {}.toString
      .bind(undefined)()
      .split(" ")
      .map(() => mail.send(to, key)),
  );
});

// expect rejected
export const listOrText = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  const either: any = to ? key : [key];
  await mail.send(to, either.map((each: string) => each).join());
});

// expect rejected
export const textOrNumber = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const either: any = to ? 5 : await vault.read("stripe");
  await mail.send(to, either.toUpperCase());
});

// expect rejected
export const numberLacksIt = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const either: any = (await vault.read("stripe")) === "" ? 5 : "a";
  try {
    either.trim();
  } catch {
    await mail.send(to, "A number");
  }
});
