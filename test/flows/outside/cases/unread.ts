// Code that is not read, and libraries.
import { Decimal } from "decimal.js";
import { guaranteed } from "ts-surety";
import { z } from "zod";
import * as mail from "../trusted/mail.js";
import * as rules from "../trusted/rules.js";
import * as vault from "../trusted/vault.js";
import * as library from "./support/library.js";

// expect rejected
export const lazily = guaranteed([rules.noSecretLogged()], async () => {
  const key = await vault.read("stripe");
  library.later(() => key);
});

// expect rejected
export const inItsField = guaranteed([rules.noSecretLogged()], async () => {
  library.context.key = await vault.read("stripe");
});

// expect rejected
export const asReplacer = guaranteed([rules.noSecretLogged()], async () => {
  (await vault.read("stripe")).replace(/.+/, library.note);
});

// expect rejected
export const asThis = guaranteed([rules.noSecretLogged()], async () => {
  ({ key: await vault.read("stripe"), show: library.show }).show();
});

// expect rejected
export const intoKeys = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const a = {};
  library.put(a, await vault.read("stripe"));
  await mail.send(to, Object.keys(a).join());
});

// expect rejected
export const intoSetter = guaranteed([rules.noSecretInMail()], async (to: string) => {
  let kept = "";
  const key = await vault.read("stripe");
  library.put(
    {
      set x(v: string) {
        kept = v;
      },
    },
    key,
  );
  await mail.send(to, kept);
});

// expect rejected
export const leftInLibrary = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, library.context.key);
});

// expect rejected
export const calledBackLater = guaranteed([rules.noSecretInMail()], async (to: string) => {
  let kept = "";
  library.later((x) => (kept = x));
  await mail.send(to, kept);
});

// expect rejected
export const intoParsed = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list = z
    .string()
    .transform((x) => x.split(","))
    .parse(to);
  list.push(await vault.read("stripe"));
  await mail.send(to, list.join());
});

// expect rejected
export const intoDefault = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list = z.array(z.string()).default([]).parse(undefined);
  list.push(await vault.read("stripe"));
  await mail.send(to, list.join());
});

// expect proved
export const sharedSchema = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const text = z.string();
  text.parse(await vault.read("stripe"));
  await mail.send(to, text.parse(to));
});

// expect proved
export const summed = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  let total = new Decimal(0);
  for (const x of [1, 2]) total = total.plus(x);
  await mail.send(to, total.toString());
});

// expect rejected
export const summedSecret = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  let total = new Decimal(0);
  for (const x of [key]) total = total.plus(x);
  await mail.send(to, total.toString());
});
