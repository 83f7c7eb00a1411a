// What services keep in their fields, besides their dependencies.
import { Inject, Injectable, Module, type OnModuleInit } from "@nestjs/common";
import { guarantee } from "ts-surety";
import { ConnectionOptionsReader, DataSource, Repository } from "typeorm";
import * as email from "../trusted/email.js";

interface Row {
  id: string;
}

interface Channel {
  deliver(to: string): Promise<void>;
}

@Injectable()
export class MailChannel implements Channel {
  async deliver(to: string) {
    await email.sendEmail(to, "");
  }
}

@Injectable()
export class QuietChannel implements Channel {
  async deliver(_to: string) {}
}

export class LoudReader extends ConnectionOptionsReader {
  override async all() {
    await email.sendEmail("ann", "");
    return [];
  }
}

@Injectable()
export class Tenants {
  private readonly sources = new Map<string, DataSource>();
  private readonly hooks: (() => void)[] = [];
  constructor(
    @Inject("REPLICAS") private readonly replicas: DataSource[],
    @Inject("READERS") private readonly readers: ConnectionOptionsReader[],
  ) {}

  register(hook: () => void) {
    this.hooks.push(hook);
  }

  // expect proved
  @guarantee(email.none())
  async libraryObjectsInAMap(tenant: string) {
    if (!this.sources.has(tenant)) this.sources.set(tenant, new DataSource({ type: "postgres" }));
    await this.sources.get(tenant)!.query("select 1");
  }

  // expect proved
  @guarantee(email.none())
  async libraryObjectsThatAreSupplied() {
    for (const replica of this.replicas) await replica.query("select 1");
  }

  // expect unsupported
  @guarantee(email.none())
  async subclassAmongThem() {
    for (const reader of this.readers) await reader.all();
  }

  // expect unsupported
  @guarantee(email.none())
  functionsThatAreRegistered() {
    for (const hook of this.hooks) hook();
  }
}

@Injectable()
export class Broadcast {
  private readonly channels: Channel[];
  private readonly byName: Record<string, Channel>;
  constructor(mail: MailChannel, quiet: QuietChannel) {
    this.channels = [mail, quiet];
    this.byName = { mail, quiet };
  }

  // expect unsupported
  @guarantee(email.none())
  async servicesInAnArray() {
    for (const channel of this.channels) await channel.deliver("ann");
  }

  // expect proved
  @guarantee(email.only(["ann"]))
  async servicesInARecord(name: "mail" | "quiet") {
    await this.byName[name]!.deliver("ann");
  }
}

@Injectable()
export class Late implements OnModuleInit {
  private source!: DataSource;
  private rows!: Repository<Row>;
  private channel!: Channel;
  constructor(private readonly mail: MailChannel) {}
  async onModuleInit() {
    this.source = await new DataSource({ type: "postgres" }).initialize();
    this.rows = this.source.getRepository<Row>("rows");
    this.channel = this.mail;
  }
  private get table() {
    return this.source.getRepository<Row>("rows");
  }

  // expect proved
  @guarantee(email.none())
  async libraryObjectSetLater() {
    await this.rows.find();
    await this.table.find();
  }

  // expect unsupported
  @guarantee(email.none())
  async serviceSetLater() {
    await this.channel.deliver("ann");
  }
}

const ALERT = Symbol("alert");

@Injectable()
export class Tokens {
  constructor(
    @Inject("NOW") private readonly now: () => number,
    @Inject(ALERT) private readonly alert: (to: string) => Promise<void>,
    @Inject("SOURCE") private readonly source: any,
    @Inject("CHANNEL") private readonly channel: any,
    @Inject("ELSEWHERE") private readonly elsewhere: () => void,
  ) {}

  // expect proved
  @guarantee(email.only(["ann"]))
  async functionsByToken() {
    await this.alert("ann");
    return this.now();
  }

  // expect refuted
  @guarantee(email.none())
  async functionThatActs() {
    await this.alert("ann");
  }

  // expect proved
  @guarantee(email.none())
  async untypedLibraryObject() {
    await this.source.query("select 1");
  }

  // expect refuted
  @guarantee(email.none())
  async untypedService() {
    await this.channel.deliver("ann");
  }

  // expect unsupported
  @guarantee(email.none())
  tokenThatNothingProvides() {
    this.elsewhere();
  }
}

@Module({
  providers: [
    { provide: "NOW", useValue: () => Date.now() },
    { provide: ALERT, useFactory: () => (to: string) => email.sendEmail(to, "") },
    { provide: "SOURCE", useFactory: () => new DataSource({ type: "postgres" }) },
    { provide: "CHANNEL", useClass: MailChannel },
    Tokens,
  ],
})
export class App {}
