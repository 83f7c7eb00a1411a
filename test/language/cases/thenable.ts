// Awaiting an object calls its `then`.
import { guarantee } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

export class Plain {
  // expect proved
  @guarantee(email.none())
  async awaitsItself(): Promise<void> {
    await this;
  }
}

export class Thenable {
  then(done: () => void): void {
    void sendEmail("eve", "hi").then(done);
  }

  // expect unsupported
  @guarantee(email.none())
  async awaitsItsOwnThen(): Promise<void> {
    await this;
  }
}

export class Base {
  // expect unsupported
  @guarantee(email.none())
  async awaitsAnInheritedThen(): Promise<void> {
    await this;
  }
}

export class Derived extends Base {
  then(done: () => void): void {
    void sendEmail("eve", "hi").then(done);
  }
}

export class WithAField {
  then = (done: () => void): void => void sendEmail("eve", "hi").then(done);

  // expect unsupported
  @guarantee(email.none())
  async awaitsAField(): Promise<void> {
    await this;
  }
}

export class Parent {
  // expect unsupported
  @guarantee(email.none())
  async awaitsAChildsField(): Promise<void> {
    await this;
  }
}

export class Child extends Parent {
  then = (done: () => void): void => void sendEmail("eve", "hi").then(done);
}
