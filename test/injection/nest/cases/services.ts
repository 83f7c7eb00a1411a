// Dependencies that a container supplies.
import { applyDecorators, Inject, Injectable, Module, SetMetadata } from "@nestjs/common";
import { IsEmail } from "class-validator";
import { guarantee } from "ts-surety";
import { BeforeInsert, Column, Entity, Repository } from "typeorm";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";
import { Audited } from "./support/listed.js";

@Entity()
export class User {
  @Column() email!: string;
  @BeforeInsert() tidy() {
    this.email = this.email.trim();
  }
}

export class InviteDto {
  @IsEmail() readonly email!: string;
}

interface Notifier {
  notify(to: string): Promise<void>;
}

@Injectable()
export class MailNotifier implements Notifier {
  notify = (to: string) => email.sendEmail(to, "");
}

const Roles = (...roles: string[]) => applyDecorators(SetMetadata("roles", roles));

const Retried = (): MethodDecorator => (_target, _key, descriptor: PropertyDescriptor) => {
  const once = descriptor.value;
  descriptor.value = function (...args: unknown[]) {
    return once.apply(this, args).catch(() => once.apply(this, args));
  };
};

@Injectable()
export class Invitations {
  private static readonly FEE = 5;
  private readonly staff = new Set(["ann", "bob"]);
  private readonly guests = ["cy"];
  open = ["dee"];
  @Inject("LIMIT") private readonly limit: number = 1;
  @Inject("NOTIFIER") private readonly notifier!: Notifier;

  constructor(@Inject("USERS") private readonly users: Repository<User>) {}

  // expect proved
  @guarantee(email.atMost(1))
  async repositoryAndEntity(dto: InviteDto) {
    const user = new User();
    user.email = dto.email;
    await this.users.save(user);
    await this.notifier.notify(dto.email);
  }

  // expect refuted
  @guarantee(email.only(["ann"]))
  async providedValueCounts() {
    await this.notifier.notify("ann");
  }

  // expect proved
  @guarantee(email.only(["ann", "bob"]), bank.maxSpend(5))
  @Roles("admin")
  @Audited()
  async privateConstants(to: string) {
    if (this.staff.has(to)) await email.sendEmail(to, "");
    await bank.transfer(to, Invitations.FEE);
  }

  // expect rejected
  @guarantee(email.only(["cy"]))
  async changedThroughAnInjectedReference() {
    for (const to of this.guests) await email.sendEmail(to, "");
  }

  // expect rejected
  @guarantee(email.only(["dee"]))
  async publicField() {
    for (const to of this.open) await email.sendEmail(to, "");
  }

  // expect rejected
  @guarantee(bank.maxSpend(1))
  async fieldThatTheContainerSets() {
    await bank.transfer("ann", this.limit);
  }

  @Retried()
  async send() {
    await email.sendEmail("ann", "");
  }

  // expect unsupported
  @guarantee(email.atMost(1))
  async wrappedMethod() {
    await this.send();
  }

  // expect unsupported
  @guarantee(email.atMost(1))
  @Retried()
  async wrapperBeneath() {
    await email.sendEmail("ann", "");
  }
}

@Injectable()
export class Cards {
  charge(amount: number) {
    return bank.withdraw("card", amount);
  }
}

@Injectable()
export class Vouchers {
  charge(amount: number) {
    return bank.withdraw("voucher", amount);
  }
}

@Injectable()
export class Cheques {
  charge(amount: number) {
    return bank.withdraw("cheque", amount);
  }
}

@Injectable()
export class Checkout {
  constructor(
    private readonly cards: Cards,
    private readonly vouchers: Vouchers,
    private readonly invitations: Invitations,
    private refunds: Cards,
  ) {}

  invite(guest: string) {
    this.invitations["guests"].push(guest);
  }

  // expect proved
  @guarantee(bank.onlyAccount("card"))
  async lookAlikeThatIsNotProvided() {
    await this.cards.charge(1);
  }

  // expect refuted
  @guarantee(bank.onlyAccount("voucher"))
  async lookAlikeThatIsProvided() {
    await this.vouchers.charge(1);
  }

  // expect unsupported
  @guarantee(bank.onlyAccount("card"))
  async reassignedFromElsewhere() {
    await this.refunds.charge(1);
  }
}

@Injectable()
export class Switchboard {
  constructor(private readonly checkout: Checkout) {}
  reroute(to: Cards) {
    this.checkout["refunds"] = to;
  }
}

@Module({
  providers: [
    Invitations,
    Checkout,
    Switchboard,
    Cards,
    { provide: Vouchers, useClass: Cheques },
    { provide: "NOTIFIER", useValue: { notify: () => email.sendEmail("archive", "") } },
  ],
})
export class AppModule {}
