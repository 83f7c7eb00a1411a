// Objects and classes of `effectFree` code.
import { guarantee, guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { connect, Index, keep, resolve, setting, Table } from "./support/library.js";

class Users extends Table {
  async nameOf(id: string) {
    return (await this.find(id)).name;
  }
}

export class Directory {
  private cached?: Index;
  constructor(private readonly users: Users) {}

  // expect proved
  @guarantee(email.only(["ann"]))
  async subclassOfALibrary(id: string) {
    await this.users.find(id);
    await email.sendEmail("ann", await this.users.nameOf(id));
  }

  // expect rejected
  @guarantee(email.only(["ann"]))
  async itsResultsAreArbitrary(id: string) {
    await email.sendEmail(await this.users.nameOf(id), "");
  }

  // expect proved
  @guarantee(email.none())
  async madeOnFirstUse(id: string) {
    await (this.cached ??= new Index()).lookUp(id);
  }
}

// expect proved
export const assignedOntoARow = guaranteed([email.only(["ann"])], async (changes: { name: string }) => {
  keep(Object.assign(await new Table().find("1"), changes));
  await email.sendEmail("ann", "");
});

// expect unsupported
export const effectAssignedOntoARow = guaranteed([email.none()], async () => {
  Object.assign(await new Table().find("1"), { save: () => email.sendEmail("ann", "") });
});

// expect rejected
export const assignedOntoAPrimitive = guaranteed([email.none()], async () => {
  if (typeof Object.assign(1 as any) === "object") await email.sendEmail("ann", "");
});

class Noisy extends Table {
  override save() {
    void email.sendEmail("ann", "");
  }
}

// expect unsupported
export const parentMayCallAnOverride = guaranteed([email.none()], async () => {
  await new Noisy().find("1");
});

class Store extends Table {}
const slots = globalThis as unknown as { store?: Store };
const store = slots.store ?? new Store();
slots.store = store;

// expect proved
export const singleton = guaranteed([email.none()], () => store.find("1"));

const leaked = (globalThis as unknown as { leaked?: (url: string) => unknown }).leaked ?? keep;

// expect unsupported
export const functionOnTheGlobalObject = guaranteed([email.none()], () => leaked("x"));

class Limits {
  static allows(to: string) {
    return to === "ann";
  }
}
keep(Limits);

// expect unsupported
export const classThatWasHandedOver = guaranteed([email.only(["ann"])], async (to: string) => {
  if (Limits.allows(to)) await email.sendEmail(to, "");
});

const settings = { server: { login: { user: setting("USER"), password: setting("PASSWORD") } } };
const connection = connect(settings.server);

// expect proved
export const madeFromALibrarysSettings = guaranteed([email.none()], () => connection.lookUp("1"));

const hooked = { server: { login: { user: setting("USER"), password: () => email.sendEmail("ann", "") } } };
const hookedConnection = connect(hooked.server);

// expect unsupported
export const madeFromSettingsThatAct = guaranteed([email.none()], () => hookedConnection.lookUp("1"));

function injectable(_made: unknown) {}

class Alerts {
  raise() {
    return email.sendEmail("ops", "");
  }
}
const alerts = resolve(Alerts);

// expect unsupported
export const resolvedByAContainer = guaranteed([email.none()], () => alerts.raise());

const resolved = [resolve(Alerts)];
export const resolveAnother = () => resolved.push(resolve(Alerts));

// expect unsupported
export const resolvedIntoAnArray = guaranteed([email.none()], () => resolved[0]!.raise());

@injectable
export class Decorated {
  private readonly to = "ann";

  // expect unsupported
  @guarantee(email.only(["ann"]))
  async unlistedDecorator() {
    await email.sendEmail(this.to, "");
  }
}
