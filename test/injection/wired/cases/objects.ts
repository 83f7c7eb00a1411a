// Dependencies that are wired by hand.
import { guarantee, guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";
import { keep } from "./support/library.js";

abstract class Gateway {
  #calls = 0;
  abstract fee(): number;
  async charge(amount: number) {
    await bank.transfer("shop", amount + this.fee());
    return ++this.#calls;
  }
}
class FreeGateway extends Gateway {
  fee() {
    return 0;
  }
}
class CostlyGateway extends Gateway {
  fee() {
    return 5;
  }
}

class Payments {
  readonly #gateway: Gateway;
  constructor(gateway: Gateway) {
    this.#gateway = gateway;
  }
  pay(amount: number) {
    return this.#gateway.charge(amount);
  }
}

class Shop {
  private readonly price = 100;
  constructor(private readonly payments: Payments) {}

  // expect proved
  @guarantee(bank.maxSpend(105))
  async threeDeep() {
    await this.payments.pay(this.price);
  }

  // expect refuted
  @guarantee(bank.maxSpend(100))
  async eachSubclassCounts() {
    await this.payments.pay(this.price);
  }
}
export const shops = [new FreeGateway(), new CostlyGateway()].map((gateway) => new Shop(new Payments(gateway)));

class Meter {
  constructor(public reading: number) {}
  read() {
    return this.reading;
  }
}

export class Meters {
  constructor(
    private readonly first: Meter,
    private readonly second: Meter,
  ) {}

  // expect proved
  @guarantee(email.none())
  async oneObjectHasOneState() {
    const reading = this.first.read();
    if (typeof reading === "string" && reading !== this.first.read()) await email.sendEmail("ann", "");
  }

  // expect rejected
  @guarantee(email.none())
  async twoObjectsHaveTwo() {
    const reading = this.first.read();
    if (typeof reading === "string" && reading !== this.second.read()) await email.sendEmail("ann", "");
  }

  // expect rejected
  @guarantee(email.none())
  async twoPlacesMayHoldOneObject() {
    if (this.first === this.second) await email.sendEmail("ann", "");
  }

  // expect rejected
  @guarantee(email.none())
  async evenAsKeys() {
    if (new Set([this.first]).has(this.second)) await email.sendEmail("ann", "");
  }

  // expect rejected
  @guarantee(email.none())
  async aWriteToOneMayChangeTheOther() {
    this.first.reading = 1;
    this.second.reading = 2;
    if (this.first.read() === 2) await email.sendEmail("ann", "");
  }
}

export class Report {
  protected recipient() {
    return "ann";
  }

  // expect proved
  @guarantee(email.only(["ann", "bob"]))
  async overriddenByASubclass() {
    await email.sendEmail(this.recipient(), "");
  }

  // expect refuted
  @guarantee(email.only(["ann"]))
  async theSubclassCounts() {
    await email.sendEmail(this.recipient(), "");
  }
}
export class OtherReport extends Report {
  protected override recipient() {
    return "bob";
  }
}

interface Sender {
  send(to: string): Promise<void>;
}

function makeSender(post: (to: string, text: string) => Promise<void>, text: string): Sender {
  return { send: (to) => post(to, text) };
}

function makeJobs(sender: Sender, clock = Date.now) {
  // expect proved
  const closureOfAFactory = guaranteed([email.only(["ann"]), email.atMost(1)], async () => {
    if (clock() > 0) await sender.send("ann");
  });
  // expect refuted
  const closureMisused = guaranteed([email.atMost(1)], async () => {
    await sender.send("ann");
    await sender.send("ann");
  });
  return { closureOfAFactory, closureMisused };
}
export const jobs = makeJobs(makeSender(email.sendEmail, "Hello"));

class Switchable {
  constructor(private sender: Sender) {}
  use(sender: Sender) {
    this.sender = sender;
  }

  // expect unsupported
  @guarantee(email.only(["ann"]))
  async reassigned() {
    await this.sender.send("ann");
  }
}
new Switchable({ async send() {} }).use({ async send() {} });

class Direct {
  constructor(private readonly network: { get(url: string): Promise<unknown> }) {}

  // expect unsupported
  @guarantee(email.none())
  async dependencyActsUnseen() {
    await this.network.get("https://example.com");
  }
}
export const direct = new Direct({ get: (url) => fetch(url) });

class Rules {
  allows(to: string) {
    return to === "ann";
  }
}

export class Checked {
  constructor(private readonly rules: Rules) {}

  // expect proved
  @guarantee(email.only(["ann"]))
  async guardedByADependency(to: string) {
    if (this.rules.allows(to)) await email.sendEmail(to, "");
  }
}

export class Exposed {
  constructor(
    private readonly rules: Rules,
    private readonly lend: typeof keep = keep,
  ) {}

  // expect unsupported
  @guarantee(email.only(["ann"]))
  async dependencyIsHandedOver(to: string) {
    this.lend.call(undefined, this.rules);
    if (this.rules.allows(to)) await email.sendEmail(to, "");
  }
}

class Cache {
  readonly seen = new Set<string>();
  isNew(key: string) {
    return !this.seen.has(key) && this.seen.add(key).size > 0;
  }
}
class Greeter {
  constructor(
    private readonly cache: Cache,
    private readonly to: string,
  ) {}
  async greet(key: string) {
    if (this.cache.isNew(key)) await email.sendEmail(this.to, "");
  }
}
const greeter = new Greeter(new Cache(), "ann");

// expect proved
export const singletonWithAStatefulDependency = guaranteed([email.only(["ann"])], (key: string) => greeter.greet(key));

// expect rejected
export const singletonMisused = guaranteed([email.only(["bob"])], (key: string) => greeter.greet(key));

const counting = {
  sent: 0,
  async send(to: string) {
    this.sent++;
    await email.sendEmail(to, "");
  },
};

// expect proved
export const constantWithState = guaranteed([email.only(["ann"])], () => counting.send("ann"));

// expect refuted
export const constantMisused = guaranteed([email.only(["ann"])], (to: string) => counting.send(to));
