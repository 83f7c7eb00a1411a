// Arrays, Sets, Maps and iterators.
import { guaranteed } from "ts-surety";
import * as mail from "../trusted/mail.js";
import * as rules from "../trusted/rules.js";
import * as vault from "../trusted/vault.js";

// expect rejected
export const pushed = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list: string[] = [];
  list.push(await vault.read("stripe"));
  await mail.send(to, list[0]!);
});

// expect proved
export const otherPlace = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const [a, b] = [await vault.read("stripe"), to];
  await mail.send(to, b);
});

// expect rejected
export const reversed = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list = [await vault.read("stripe"), ""];
  list.reverse();
  await mail.send(to, list[1]!);
});

// expect rejected
export const shifted = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list = ["", await vault.read("stripe")];
  list.shift();
  await mail.send(to, list[0]!);
});

// expect rejected
export const filledIn = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list = [""];
  list.fill(await vault.read("stripe"));
  await mail.send(to, list[0]!);
});

// expect rejected
export const borrowedPush = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list: string[] = [];
  Array.prototype.push.call(list, await vault.read("stripe"));
  await mail.send(to, list.join());
});

// expect rejected
export const lengthWritten = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list: string[] = [];
  list.length = (await vault.read("stripe")).length;
  await mail.send(to, String(list.length));
});

// expect rejected
export const lengthByIndex = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list: string[] = [];
  list[(await vault.read("stripe")).length % 4] = "";
  await mail.send(to, String(list.length));
});

// expect rejected
export const mapKey = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const map = new Map([[await vault.read("stripe"), 1]]);
  for (const [key] of map) await mail.send(to, key);
});

// expect proved
export const mapValue = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const map = new Map([[await vault.read("stripe"), to]]);
  for (const [, value] of map) await mail.send(to, value);
});

// expect rejected
export const mapForEach = guaranteed([rules.noSecretInMail()], async (to: string) => {
  let kept = "";
  new Map([[await vault.read("stripe"), 1]]).forEach((_, key) => (kept = key));
  await mail.send(to, kept);
});

// expect rejected
export const grouped = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, Object.keys(Object.fromEntries([[await vault.read("stripe"), 1]])).join());
});

// expect rejected
export const flattened = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, [[[await vault.read("stripe")]]].flat(2)[0]!);
});

// expect rejected
export const reduced = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(
    to,
    [await vault.read("stripe")].reduce((all, each) => all + each, ""),
  );
});

// expect rejected
export const likeArray = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  await mail.send(
    to,
    Array.from({
      length: 1,
      get 0() {
        return key;
      },
    })[0]!,
  );
});

// expect proved
export const counted = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  await mail.send(to, Array.from({ length: 2 }, (_, i) => i).join());
});

// expect rejected
export const parsedList = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const list = JSON.parse("[]");
  list.push(await vault.read("stripe"));
  await mail.send(to, list[0]);
});

// expect rejected
export const sorted = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const list = [
    { k: await vault.read("stripe"), n: "a" },
    { k: "m", n: "b" },
  ];
  list.sort((a, b) => (a.k < b.k ? -1 : 1));
  await mail.send(to, list[0]!.n);
});

// expect rejected
export const sortedAsText = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const list = [
    [await vault.read("stripe"), "a"],
    ["m", "b"],
  ];
  list.sort();
  await mail.send(to, list[0]![1]!);
});

// expect rejected
export const distinct = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  await mail.send(to, String(new Set([await vault.read("stripe"), "a"]).size));
});

// expect rejected
export const spreadOfArray = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const list = ["a", "b"];
  if ((await vault.read("stripe")) === "") list.reverse();
  await mail.send(to, { ...list }[0]!);
});

// expect rejected
export const emptied = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const list = [{ x: 1 }];
  if ((await vault.read("stripe")) === "") list.pop();
  try {
    list[0]!.x;
  } catch {
    await mail.send(to, "empty");
  }
});

// expect rejected
export const withHoles = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const list = [{ x: 1 }];
  if ((await vault.read("stripe")) === "") list.length = 2;
  try {
    for (const each of list) each.x;
  } catch {
    await mail.send(to, "hole");
  }
});

// expect rejected
export const badLength = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const list: string[] = [];
  const size = (await vault.read("stripe")).length - 1;
  try {
    list.length = size;
  } catch {
    await mail.send(to, "empty");
  }
});

// expect rejected
export const frozenList = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const list: string[] = [];
  if ((await vault.read("stripe")) === "") Object.freeze(list);
  try {
    list.push("");
  } catch {
    await mail.send(to, "frozen");
  }
});

// expect rejected
export const filtered = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  for (const each of ["a", "b"].filter((x) => x === key)) await mail.send(to, "one");
});

// expect proved
export const mapped = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const key = await vault.read("stripe");
  for (const each of ["a", "b"].map((name) => ({ name, key }))) await mail.send(to, each.name);
});

// expect proved
export const refiltered = guaranteed([rules.noSecretInMail()], async (to: string) => {
  let list = [to];
  for (const x of [await vault.read("stripe")]) list = list.filter((each) => each !== x).concat(["a"]);
  await mail.send(to, list.join());
});

// expect rejected
export const reconcatenated = guaranteed([rules.noSecretInMail()], async (to: string) => {
  let list = [to];
  for (const x of [await vault.read("stripe")]) list = list.concat([x]);
  await mail.send(to, list.join());
});
