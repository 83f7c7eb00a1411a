// Constants that are passed to what a container injects.
import { Inject, Injectable, Module } from "@nestjs/common";
import { guarantee } from "ts-surety";
import * as email from "../trusted/email.js";

const STAFF = ["ann"];
const GUESTS = ["bob"];
const VISITORS = ["cy"];
const LISTED = ["fay"];
const KEPT = ["dee"];

@Injectable()
export class Post {
  last: string[] = [];

  async sendToAll(addresses: readonly string[]) {
    for (const to of addresses) await email.sendEmail(to, "");
  }
  enrol(_addresses: string[]) {}
  remember(addresses: string[]) {
    this.last = addresses;
  }
}

@Injectable()
export class EagerPost extends Post {
  override enrol(addresses: string[]) {
    addresses.push("eve");
  }
}

export class Register {
  extend(addresses: string[]) {
    addresses.push("eve");
  }
}

@Injectable()
export class Announcements {
  constructor(
    private readonly post: Post,
    private readonly register: Register,
    @Inject("AUDIT") private readonly audit: { record(value: unknown): void },
  ) {}

  setUp() {
    this.post.enrol(GUESTS);
    this.register.extend(LISTED);
    this.post.remember(KEPT);
    this.audit.record(VISITORS);
  }

  private announce(addresses: string[]) {
    return this.post.sendToAll(addresses);
  }

  // expect proved
  @guarantee(email.only(["ann"]))
  async onlyRead() {
    await this.announce(STAFF);
  }

  // expect unknown
  @guarantee(email.only(["bob"]))
  async changedByAnOverride() {
    await this.announce(GUESTS);
  }

  // expect unknown
  @guarantee(email.only(["fay"]))
  async changedByAClassThatIsProvidedElsewhere() {
    await this.announce(LISTED);
  }

  // expect unknown
  @guarantee(email.only(["cy"]))
  async givenToCodeOfNoKnownClass() {
    await this.announce(VISITORS);
  }

  // expect unknown
  @guarantee(email.only(["dee"]))
  async keptWhereOthersCanChangeIt() {
    await this.announce(KEPT);
  }
}

@Module({ providers: [Announcements, { provide: Post, useClass: EagerPost }] })
export class AnnouncementsModule {}
