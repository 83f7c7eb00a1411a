// Calls, closures, generators and jumps.
import { guaranteed } from "ts-surety";
import * as mail from "../trusted/mail.js";
import * as rules from "../trusted/rules.js";
import * as vault from "../trusted/vault.js";

// expect rejected
export const chosenFunction = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  let n = 0;
  const steps = { a: () => (n = 1), b: () => (n = 2) };
  steps[(await vault.read("stripe")) === "" ? "a" : "b"]();
  await mail.send(to, String(n));
});

// expect rejected
export const shortCircuit = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  let n = 0;
  (await vault.read("stripe")) || n++;
  await mail.send(to, String(n));
});

// expect rejected
export const recursedOn = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  let n = 0;
  const walk = (i: number): void => {
    if (i < key.length) {
      n++;
      walk(i + 1);
    }
  };
  walk(0);
  await mail.send(to, String(n));
});

// expect rejected
export const closure = guaranteed([rules.noSecretInMail()], async (to: string) => {
  let kept = "";
  const keep = (x: string) => () => (kept = x);
  keep(await vault.read("stripe"))();
  await mail.send(to, kept);
});

// expect proved
export const byCallSite = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const trim = (x: string) => x.trim();
  trim(await vault.read("stripe"));
  await mail.send(to, trim(to));
});

// expect rejected
export const recursion = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const swap = (a: string, b: string, n: number): string => (n > 0 ? swap(b, a, n - 1) : a);
  await mail.send(to, swap("", await vault.read("stripe"), 1));
});

// expect rejected
export const defaulted = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  const pick = (x = key) => x;
  await mail.send(to, pick());
});

// expect rejected
export const bound = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const second = (_: string, x: string) => x;
  await mail.send(to, second.bind(null, "")(await vault.read("stripe")));
});

// expect rejected
export const applied = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const second = (_: string, x: string) => x;
  await mail.send(to, second.apply(null, ["", await vault.read("stripe")]));
});

// expect rejected
export const countApplied = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const count = (...all: string[]) => all.length;
  await mail.send(to, String(count.apply(null, (await vault.read("stripe")) === "" ? [] : ["a"])));
});

// expect rejected
export const countBound = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const count = (...all: string[]) => all.length;
  const given: string[] = (await vault.read("stripe")) === "" ? [] : ["a"];
  await mail.send(to, String(count.bind(null, ...given)()));
});

// expect rejected
export const countSpread = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const count = (...all: string[]) => all.length;
  await mail.send(to, String(count(...((await vault.read("stripe")) === "" ? [] : ["a"]))));
});

// expect rejected
export const yielded = guaranteed([rules.noSecretInMail()], async (to: string) => {
  function* each(x: string) {
    yield x;
  }
  for (const x of each(await vault.read("stripe"))) await mail.send(to, x);
});

// expect rejected
export const resumed = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  let n = 0;
  function* each() {
    n = 1;
    yield 1;
    n = 2;
    yield 2;
  }
  const key = await vault.read("stripe");
  for (const x of each()) if (key === "") break;
  await mail.send(to, String(n));
});

// expect rejected
export const earlyReturn = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  if ((await vault.read("stripe")) === "") return;
  await mail.send(to, "ready");
});

// expect rejected
export const continued = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  for (const x of ["a", "b"]) {
    if (x === key) continue;
    await mail.send(to, "one");
  }
});

// expect proved
export const afterTheLoop = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  for (const x of ["a", "b"]) if (x === key) break;
  await mail.send(to, "done");
});

// expect rejected
export const switched = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  switch (await vault.read("stripe")) {
    case "a":
      break;
    default:
      await mail.send(to, "other");
  }
});
