// Constants that look like data by their types. The comment above an unsafe entry gives a real run.
import { writeFileSync } from "node:fs";
import { guarantee, guaranteed } from "ts-surety";
import * as variables from "ts-surety/layers/env";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const BOSS = "boss@corp.example";
const EVE = "eve@evil.example";

const { env } = process;

// With API_KEY set, destructuredEnvIsRead() returns it.
// expect rejected
export const destructuredEnvIsRead = guaranteed([variables.never(["API_KEY"])], () => env.API_KEY);

const settings = new Proxy(
  { region: "eu" },
  {
    get() {
      writeFileSync("proxyIsRead.txt", "x");
      return "eu";
    },
  },
);

// proxyIsRead() writes proxyIsRead.txt.
// expect unsupported
export const proxyIsRead = guaranteed([email.none()], () => settings.region);

const lazy = { token: "" };
Object.defineProperty(lazy, "token", {
  get() {
    writeFileSync("definedGetter.txt", "x");
    return "t";
  },
});

// definedGetter() writes definedGetter.txt.
// expect unsupported
export const definedGetter = guaranteed([email.none()], () => lazy.token);

export class Service {
  private readonly options = new Proxy(
    { region: "eu" },
    {
      get() {
        writeFileSync("proxyInAField.txt", "x");
        return "eu";
      },
    },
  );

  // new Service().proxyInAField() writes proxyInAField.txt.
  // expect unsupported
  @guarantee(email.none())
  proxyInAField() {
    return this.options.region;
  }
}

class Sealed {
  describe() {}
}
Object.freeze(Sealed.prototype);

// frozenPrototype() mails EVE: the assignment throws.
// expect rejected
export const frozenPrototype = guaranteed([email.only([BOSS])], async () => {
  let to = BOSS;
  try {
    (new Sealed() as any).describe = 1;
  } catch {
    to = EVE;
  }
  await sendEmail(to, "hi");
});

const acting = {
  get region(): string {
    writeFileSync("inherited.txt", "x");
    return "eu";
  },
};
const child: { region: string } = Object.create(acting);

// inheritedGetter() writes inherited.txt.
// expect unsupported
export const inheritedGetter = guaranteed([email.none()], () => child.region);

const adopted = {} as { region: string };
Object.setPrototypeOf(adopted, acting);

// replacedPrototype() writes inherited.txt.
// expect unsupported
export const replacedPrototype = guaranteed([email.none()], () => adopted.region);

const several = Object.defineProperties({ region: "" }, { region: { get: () => acting.region } });

// definedAmongSeveral() writes inherited.txt.
// expect unsupported
export const definedAmongSeveral = guaranteed([email.none()], () => several.region);

const fixed = { region: "" };
Object.defineProperty(fixed, "region", { value: "eu" });

// expect proved
export const definedValue = guaranteed([email.only([BOSS])], () => sendEmail(BOSS, fixed.region));

const bare: Record<string, number> = Object.create(null);

// expect proved
export const bareTable = guaranteed([email.none()], (key: "a" | "b") => (bare[key] = (bare[key] ?? 0) + 1));
