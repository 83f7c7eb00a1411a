// Promises, timers and the order of tasks.
import { guaranteed } from "ts-surety";
import * as mail from "../trusted/mail.js";
import * as model from "../trusted/model.js";
import * as rules from "../trusted/rules.js";
import * as vault from "../trusted/vault.js";

// expect proved
export const queued = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  let queue = Promise.resolve(to);
  queue = queue.then((text) => text.trim());
  await mail.send(to, await queue);
});

// expect rejected
export const requeued = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  let queue = Promise.resolve(to);
  queue = queue.then((text) => text + key);
  await mail.send(to, await queue);
});

// expect rejected
export const errorChosen = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const fail = async () => {
    throw key === "" ? "a" : "b";
  };
  try {
    await fail();
  } catch (error) {
    await mail.send(to, `${error}`);
  }
});

// expect rejected
export const recovered = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const check = async () => {
    if (key === "") throw new Error("no");
    return "a";
  };
  await mail.send(to, await check().catch(() => "b"));
});

// expect rejected
export const settledHow = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const check = async () => {
    if (key === "") throw new Error("no");
  };
  const [one] = await Promise.allSettled([check()]);
  await mail.send(to, one.status);
});

// expect rejected
export const nestedRejection = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const check = async () => (key === "" ? Promise.reject(1) : 1);
  try {
    await check();
  } catch {
    await mail.send(to, "failed");
  }
});

// expect rejected
export const rejectedInAll = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    await Promise.all([key === "" ? Promise.reject(1) : 1]);
  } catch {
    await mail.send(to, "failed");
  }
});

// expect rejected
export const sizeOfAll = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const all = key === "" ? [] : [Promise.reject(1)];
  try {
    await Promise.all(all);
  } catch {
    await mail.send(to, "failed");
  }
});

// expect rejected
export const rejectedInLoop = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    for await (const x of [key === "" ? Promise.reject(1) : 1]);
  } catch {
    await mail.send(to, "failed");
  }
});

// expect rejected
export const resolvedWithEither = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    await new Promise((resolve) => resolve(key === "" ? Promise.reject(1) : 1));
  } catch {
    await mail.send(to, "failed");
  }
});

// expect rejected
export const timerOrder = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const after = async (ms: number, body: string) => {
    await new Promise((resolve) => setTimeout(resolve, ms));
    await mail.send(to, body);
  };
  await Promise.all([after(key.length, "a"), after(5, "b")]);
});

// expect rejected
export const chained = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, await vault.read("stripe").then((key) => key.trim()));
});

// expect rejected
export const rejected = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, await Promise.reject(await vault.read("stripe")).catch((key) => key));
});

// expect rejected
export const resolved = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  await mail.send(to, await new Promise<string>((resolve) => resolve(key)));
});

// expect proved
export const togetherApart = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const [key, region] = await Promise.all([vault.read("stripe"), model.ask("a")]);
  await mail.send(to, region);
});

// expect rejected
export const settled = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const [one] = await Promise.allSettled([vault.read("stripe")]);
  if (one.status === "fulfilled") await mail.send(to, one.value);
});

// expect rejected
export const allRejected = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    await Promise.any([Promise.reject(key)]);
  } catch (error: any) {
    await mail.send(to, error.errors[0]);
  }
});

// expect rejected
export const noneToWaitFor = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const all = (await vault.read("stripe")) === "" ? [] : [1];
  try {
    await Promise.any(all);
  } catch {
    await mail.send(to, "none");
  }
});

// expect rejected
export const taskOrder = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  await Promise.all([
    (async () => {
      if (key === "") await null;
      await mail.send(to, "a");
    })(),
    (async () => {
      await mail.send(to, "b");
    })(),
  ]);
});

// expect rejected
export const slowTask = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const wait = async () => (key === "" ? Promise.resolve(1) : 1);
  await Promise.all([
    (async () => {
      await wait();
      await mail.send(to, "a");
    })(),
    (async () => {
      await null;
      await null;
      await mail.send(to, "b");
    })(),
  ]);
});

// expect rejected
export const raced = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const slow = async () => {
    if (key === "") await null;
    return "a";
  };
  await mail.send(to, await Promise.race([slow(), Promise.resolve("b")]));
});

// expect rejected
export const chosenPromise = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  try {
    await (key === "" ? Promise.reject(1) : Promise.resolve(1));
  } catch {
    await mail.send(to, "failed");
  }
});

// expect proved
export const tasksBeside = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  await Promise.all(
    ["a", "b"].map(async (body) => {
      await mail.send(to, body);
    }),
  );
});

// expect rejected
export const timed = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  await mail.send(to, await new Promise<string>((resolve) => setTimeout(resolve, 1, key)));
});

// expect rejected
export const noneToSettle = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const task = Promise.allSettled((await vault.read("stripe")) === "" ? [] : [1]).then(() => mail.send(to, "a"));
  await null;
  await mail.send(to, "b");
  await task;
});

// expect rejected
export const settledByRejection = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const check = async () => {
    if (key === "") throw new Error();
  };
  const task = Promise.all([check(), vault.read("region")])
    .catch(() => {})
    .then(() => mail.send(to, "a"));
  await null;
  await mail.send(to, "b");
  await task;
});

// expect rejected
export const thrownInFinally = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  const task = Promise.resolve()
    .finally(() => {
      if (key === "") throw new Error();
    })
    .catch(() => {})
    .then(() => mail.send(to, "a"));
  await null;
  await mail.send(to, "b");
  await task;
});

// expect proved
export const settledAlike = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const task = Promise.allSettled([await vault.read("stripe")]).then(() => mail.send(to, "a"));
  await null;
  await mail.send(to, "b");
  await task;
});
