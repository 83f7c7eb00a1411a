// Properties, prototypes, classes, and the built-in objects that keep something.
import { guaranteed } from "ts-surety";
import * as mail from "../trusted/mail.js";
import * as rules from "../trusted/rules.js";
import * as vault from "../trusted/vault.js";

// expect rejected
export const aliased = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const a = { x: "" };
  const b = a;
  b.x = await vault.read("stripe");
  await mail.send(to, a.x);
});

// expect rejected
export const bySetter = guaranteed([rules.noSecretInMail()], async (to: string) => {
  let kept = "";
  const a = {
    set x(v: string) {
      kept = v;
    },
  };
  a.x = await vault.read("stripe");
  await mail.send(to, kept);
});

// expect rejected
export const byGetter = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  const a = {
    get x() {
      return key;
    },
  };
  await mail.send(to, { ...a }.x);
});

// expect rejected
export const overriddenGetter = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  let kept = "";
  const a: object = {
    get x() {
      kept = key;
      return 1;
    },
  };
  const b = { ...a, x: 2 };
  await mail.send(to, kept + b.x);
});

// expect rejected
export const byConversion = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  await mail.send(to, `${{ toString: () => key }}`);
});

// expect rejected
export const byHookFromGetter = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  await mail.send(
    to,
    JSON.stringify({
      get toJSON() {
        return () => key;
      },
    }),
  );
});

// expect rejected
export const asKey = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const a: Record<string, number> = {};
  a[await vault.read("stripe")] = 1;
  await mail.send(to, Object.keys(a).join());
});

// expect rejected
export const nullKey = guaranteed([rules.noSecretInMail()], async (to: string, none: null) => {
  const a: any = { null: await vault.read("stripe") };
  await mail.send(to, a[none as any]);
});

// expect rejected
export const assigned = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const a = { x: "" };
  Object.assign(a, { x: await vault.read("stripe") });
  await mail.send(to, a.x);
});

// expect proved
export const assignedElsewhere = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const a = { x: "", y: "" };
  Object.assign(a, { x: await vault.read("stripe") });
  await mail.send(to, a.y);
});

// expect rejected
export const cloned = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, structuredClone({ a: { x: await vault.read("stripe") } }).a.x);
});

// expect rejected
export const restOfObject = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const { a, ...rest } = { a: "", b: await vault.read("stripe") };
  await mail.send(to, a + rest.b);
});

// expect proved
export const leftOutOfRest = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const { b, ...rest } = { a: "", b: await vault.read("stripe") };
  await mail.send(to, JSON.stringify(rest));
});

// expect rejected
export const inPrivateField = guaranteed([rules.noSecretInMail()], async (to: string) => {
  class Box {
    #x = "";
    put(x: string) {
      this.#x = x;
    }
    get x() {
      return this.#x;
    }
  }
  const box = new Box();
  box.put(await vault.read("stripe"));
  await mail.send(to, box.x);
});

// expect proved
export const otherInstance = guaranteed([rules.noSecretInMail()], async (to: string) => {
  class Box {
    constructor(readonly x: string) {}
  }
  const [a, b] = [new Box(await vault.read("stripe")), new Box("")];
  await mail.send(to, b.x);
});

// expect rejected
export const throughSuper = guaranteed([rules.noSecretInMail()], async (to: string) => {
  class A {
    constructor(readonly x: string) {}
    show() {
      return this.x;
    }
  }
  class B extends A {
    override show() {
      return super.show();
    }
  }
  await mail.send(to, new B(await vault.read("stripe")).show());
});

// expect rejected
export const frozen = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const a = { x: 1 };
  if ((await vault.read("stripe")) === "") Object.freeze(a);
  try {
    a.x = 2;
  } catch {
    await mail.send(to, "frozen");
  }
});

// expect rejected
export const sealed = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const a: { x?: number } = {};
  if ((await vault.read("stripe")) === "") Object.seal(a);
  try {
    a.x = 2;
  } catch {
    await mail.send(to, "sealed");
  }
});

// expect rejected
export const hasKey = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const a: { x?: number } = {};
  if ((await vault.read("stripe")) === "") a.x = 1;
  await mail.send(to, String("x" in a));
});

// expect rejected
export const deleted = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const a: { x?: number } = { x: 1 };
  if ((await vault.read("stripe")) === "") delete a.x;
  for (const name in a) await mail.send(to, name);
});

// expect rejected
export const wrongBrand = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  class A {
    #x = 1;
    static of(a: object) {
      return (a as A).#x;
    }
  }
  const a = (await vault.read("stripe")) === "" ? new A() : {};
  try {
    A.of(a);
  } catch {
    await mail.send(to, "other");
  }
});

// expect rejected
export const setterOnly = guaranteed([rules.mailIgnoresSecrets()], async (to: string) => {
  const a = { set x(_: string) {} };
  const key = await vault.read("stripe");
  try {
    if (key === "") a.x.length;
  } catch {
    await mail.send(to, "failed");
  }
});

// expect rejected
export const inPatternField = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const pattern = /a/;
  pattern.lastIndex = (await vault.read("stripe")).length;
  await mail.send(to, String(pattern.lastIndex));
});

// expect rejected
export const stickyPattern = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const pattern = /\w+/y;
  (await vault.read("stripe")).replace(pattern, "");
  await mail.send(to, String(pattern.lastIndex));
});

// expect rejected
export const globalPattern = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const pattern = /\w+/g;
  pattern.test(await vault.read("stripe"));
  await mail.send(to, String(pattern.lastIndex));
});

// expect proved
export const sharedPattern = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const pattern = /\s+/g;
  (await vault.read("stripe")).replace(pattern, "");
  await mail.send(to, to.replace(pattern, ""));
});

// expect proved
export const sharedTest = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const pattern = /^sk/;
  if (pattern.test(await vault.read("stripe"))) await mail.send(to, String(pattern.test(to)));
});

// expect rejected
export const inUrl = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const url = new URL("https://example.com");
  url.searchParams.set("k", await vault.read("stripe"));
  await mail.send(to, url.href);
});

// expect rejected
export const inBytes = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const bytes = Buffer.alloc(8);
  Buffer.from(await vault.read("stripe")).copy(bytes);
  await mail.send(to, bytes.toString());
});

// expect rejected
export const borrowedMethod = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, Number.prototype.toString.call((await vault.read("stripe")).length));
});

// expect rejected
export const borrowedSplit = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const parts = String.prototype.split.call(to, "," as any);
  parts.push(await vault.read("stripe"));
  await mail.send(to, parts.join());
});

// expect rejected
export const detachedFormat = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const money = {
    show: new Intl.NumberFormat("en", { style: "currency", currency: await vault.read("stripe") }).format,
  };
  await mail.send(to, money.show(1));
});

// expect proved
export const builtinCallback = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await vault.read("stripe");
  await mail.send(to, to.replace(/ /g, encodeURIComponent));
});

// expect rejected
export const underConstructor = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, JSON.stringify({ constructor: await vault.read("stripe") }));
});

// expect proved
export const besideConstructor = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const key = await vault.read("stripe");
  class Row {
    static key = key;
    name = "";
  }
  await mail.send(to, JSON.stringify(new Row()));
});

// expect rejected
export const likePrivateName = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const a: Record<string, string> = { "\0#x": await vault.read("stripe") };
  await mail.send(to, a[to]);
});

// expect rejected
export const summedObjects = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const { length } = await vault.read("stripe");
  const a: any = { valueOf: () => length };
  await mail.send(to, (a + a).toFixed());
});

// expect rejected
export const borrowedFromString = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await mail.send(to, "".concat.call([await vault.read("stripe")]).toUpperCase());
});

// expect rejected
export const borrowedFromPrototype = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const pattern = /a+/y;
  String.prototype.match.call(await vault.read("stripe"), pattern);
  await mail.send(to, String(pattern.lastIndex));
});

// expect rejected
export const methodAsCallback = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const seen = new Set<string>();
  JSON.parse(await vault.read("stripe")).forEach(seen.add, seen);
  await mail.send(to, [...seen].join());
});

// expect proved
export const methodOfAnother = guaranteed([rules.noSecretInMail()], async (to: string) => {
  const [seen, other] = [new Set<string>(), new Set<string>()];
  JSON.parse(await vault.read("stripe")).forEach(seen.add, seen);
  await mail.send(to, [...other].join());
});

// expect rejected
export const reflected = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await Reflect.apply(mail.send, null, [to, await vault.read("stripe")]);
});

// expect proved
export const reflectedPlain = guaranteed([rules.noSecretInMail()], async (to: string) => {
  await Reflect.apply(mail.send, null, [to, await vault.read("region")]);
});
