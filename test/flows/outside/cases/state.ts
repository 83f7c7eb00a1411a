// What one run leaves for another.
import { guarantee, guaranteed } from "ts-surety";
import * as mail from "../trusted/mail.js";
import * as notes from "../trusted/notes.js";
import * as rules from "../trusted/rules.js";
import * as settings from "../trusted/settings.js";
import * as vault from "../trusted/vault.js";

let cached = "";
let sent = 0;
let reloaded = "";
const box = (() => {
  let held = "";
  return { put: (text: string) => void (held = text), take: () => held };
})();

class Mailer {
  static last = "";
  footer = "";
  subject = "";

  constructor(
    private readonly signature: string,
    private readonly setting = "region" as const,
  ) {}

  // expect rejected
  @guarantee(rules.noSecretInMail())
  async fromUncheckedName(to: string) {
    await mail.send(to, await vault.read(this.setting));
  }

  // expect rejected
  @guarantee(rules.noSecretInMail())
  async fromNamedInstance(to: string) {
    await mail.send(to, this.footer);
  }

  // expect rejected
  @guarantee(rules.noSecretInMail())
  async fromConstructor(to: string) {
    await mail.send(to, this.signature);
  }

  // expect proved
  @guarantee(rules.noSecretInMail())
  async fromOtherField(to: string) {
    await mail.send(to, this.subject);
  }
}

const mailer = new Mailer("");

export const keeps = guaranteed([rules.noSecretLogged()], async () => {
  const key = await vault.read("stripe");
  cached = Mailer.last = mailer.footer = key;
  box.put(key);
  new Mailer(key, "stripe" as never);
  await notes.save("key", key);
  reloaded = await notes.load("key");
});

// expect rejected
export const fromAnotherRunsLayer = guaranteed([rules.noSecretInMail()], (to: string) => mail.send(to, reloaded));

// What `keeps` saved is not followed, though the variable makes the pass read it.
// expect proved
export const fromItsOwnLayer = guaranteed([rules.noSecretInMail()], async (to: string) =>
  mail.send(to, `${sent} ${await notes.load("key")}`),
);

// expect rejected
export const fromVariable = guaranteed([rules.noSecretInMail()], (to: string) => mail.send(to, cached));

// expect proved
export const fromOtherVariable = guaranteed([rules.noSecretInMail()], (to: string) => mail.send(to, `${++sent}`));

// These two differ only in an argument of their contract, and must not share an answer.
// expect proved
export const fromVariableOfOtherName = guaranteed([settings.notInMail(["pager"])], (to: string) =>
  mail.send(to, cached),
);

// expect rejected
export const fromVariableOfThatName = guaranteed([settings.notInMail(["stripe"])], (to: string) =>
  mail.send(to, cached),
);

// expect rejected
export const fromStatic = guaranteed([rules.noSecretInMail()], (to: string) => mail.send(to, Mailer.last));

// expect rejected
export const fromClosure = guaranteed([rules.noSecretInMail()], (to: string) => mail.send(to, box.take()));

export const outer = guaranteed([rules.noSecretLogged()], async (to: string) => {
  const key = await vault.read("stripe");
  // expect rejected
  const fromEnclosing = guaranteed([rules.noSecretInMail()], () => mail.send(to, key));
  await fromEnclosing();
});
