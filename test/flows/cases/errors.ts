// What may throw, and what an error may hold.
import { guaranteed } from "ts-surety";
import * as mail from "../trusted/mail.js";
import * as model from "../trusted/model.js";
import * as pay from "../trusted/pay.js";
import * as rules from "../trusted/rules.js";
import * as settings from "../trusted/settings.js";
import * as vault from "../trusted/vault.js";

// expect rejected
export const closedGenerator = guaranteed([settings.logIgnoresSecrets()], async () => {
  function* each() {
    try {
      yield 1;
      console.log("second");
      yield 2;
    } finally {
      console.log("done");
    }
  }
  const key = await vault.read("stripe");
  for (const x of each()) if (key === "") throw new Error("no key");
});

// expect rejected
export const laterInTry = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  try {
    const key = await vault.read("stripe");
    if (key === "") await model.ask("a");
    await mail.send(to, "ready");
  } catch {}
});

// expect rejected
export const returnInFinally = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const run = () => {
    try {
      if (key === "") throw new Error("no");
      n = 1;
    } finally {
      return;
    }
  };
  let n = 0;
  run();
  await mail.send(to, String(n));
});

// expect rejected
export const caught = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    if (key === "") throw new Error("no");
    await mail.send(to, "ready");
  } catch {}
});

// expect proved
export const readInTry = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  try {
    const key = await vault.read("stripe");
    await mail.send(to, "ready");
  } catch {}
});

// expect rejected
export const cleanedUp = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  let step = "a";
  const key = await vault.read("stripe");
  try {
    if (key === "") throw new Error("no");
    step = "b";
  } finally {
    await mail.send(to, step);
  }
});

// expect rejected
export const notYetSet = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  let get = () => 0;
  early: {
    get = () => late;
    if (key === "") break early;
    const late = 1;
  }
  try {
    get();
  } catch {
    await mail.send(to, "early");
  }
});

// expect rejected
export const classCalled = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  class A {}
  try {
    if (key === "") (A as any)();
  } catch {
    await mail.send(to, "failed");
  }
});

// expect rejected
export const noJson = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const text = JSON.stringify((await vault.read("stripe")) === "" ? undefined : 1);
  try {
    text.length;
  } catch {
    await mail.send(to, "none");
  }
});

// expect rejected
export const thrown = guaranteed([rules.noSecretInMail()], async (to: string) => {
  try {
    throw { key: await vault.read("stripe") };
  } catch (error: any) {
    await mail.send(to, error.key);
  }
});

// expect rejected
export const inSubclass = guaranteed([rules.noSecretInMail()], async (to: string) => {
  class Bad extends Error {}
  try {
    throw new Bad(await vault.read("stripe"));
  } catch (error: any) {
    await mail.send(to, error.message);
  }
});

// expect rejected
export const parseError = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    JSON.parse(key);
  } catch (error) {
    await mail.send(to, String(error));
  }
});

// expect rejected
export const missingKey = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    (undefined as any)[key];
  } catch (error) {
    await mail.send(to, String(error));
  }
});

// expect rejected
export const writeToText = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key: any = await vault.read("stripe");
  try {
    key.x = 1;
  } catch (error) {
    await mail.send(to, String(error));
  }
});

// expect rejected
export const notAFunction = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key: any = await vault.read("stripe");
  try {
    [1].map(key);
  } catch (error) {
    await mail.send(to, String(error));
  }
});

// expect rejected
export const notIterable = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const size: any = (await vault.read("stripe")).length;
  try {
    new Set(size);
  } catch (error) {
    await mail.send(to, String(error));
  }
});

// expect rejected
export const notAnEntry = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key: any = await vault.read("stripe");
  try {
    new Map([key]);
  } catch (error) {
    await mail.send(to, String(error));
  }
});

// expect rejected
export const inACycle = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const a: any = {};
  a[await vault.read("stripe")] = a;
  try {
    JSON.stringify(a);
  } catch (error) {
    await mail.send(to, String(error));
  }
});

// expect rejected
export const addedToTrustedError = guaranteed([rules.noSecretReturned()], async () => {
  const key = await vault.read("stripe");
  try {
    await pay.charge(key, 1);
  } catch (error) {
    throw Object.assign(error as Error, { key });
  }
});

// expect proved
export const labelledTrustedError = guaranteed([rules.noSecretReturned()], async () => {
  const key = await vault.read("stripe");
  try {
    await pay.charge(key, 1);
  } catch (error) {
    throw Object.assign(error as Error, { step: "charge" });
  }
});

// expect rejected
export const notACallback = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    queueMicrotask(key as never);
  } catch (error) {
    await mail.send(to, String(error));
  }
});

// expect rejected
export const notAHook = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const a = { [Symbol.toPrimitive]: await vault.read("stripe") };
  try {
    `${a}`;
  } catch (error) {
    await mail.send(to, String(error));
  }
});

// expect rejected
export const inAStack = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const [traced] = Object.values({ [await vault.read("stripe")]: () => new Error().stack });
  await mail.send(to, `${traced()}`);
});

// expect proved
export const plainStack = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const [traced] = Object.values({ [to]: () => new Error().stack });
  await vault.read("stripe");
  await mail.send(to, `${traced()}`);
});

// expect proved
export const searchedMessage = guaranteed([rules.noSecretReturned()], async () => {
  try {
    await pay.charge(await vault.read("stripe"), 1);
  } catch (error) {
    return (error as Error).message.includes("timeout") ? "late" : "failed";
  }
});

// expect rejected
export const searchedForIt = guaranteed([rules.noSecretReturned()], async () => {
  const key = await vault.read("stripe");
  try {
    await pay.charge("", 1);
  } catch (error) {
    (error as Error).message.includes(key);
  }
});
