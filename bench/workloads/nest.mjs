// Features of a NestJS service: injection two levels deep, an adopted Stripe client, and modelled libraries.

export const NEST = {
  layers: "clients",
  packages: ["@nestjs/common", "date-fns", "es-toolkit", "stripe", "zod"],
  options: { experimentalDecorators: true, emitDecoratorMetadata: true },
};

const gateway = (n) => `import { Injectable, Logger } from "@nestjs/common";
import Stripe from "stripe";

@Injectable()
export class Gateway${n} {
  private readonly logger = new Logger(Gateway${n}.name);

  constructor(private readonly stripe: Stripe) {}

  async refund(charge: string, amount: number): Promise<string> {
    const { id } = await this.stripe.refunds.create({ charge, amount });
    this.logger.log(\`Refunded \${amount} of \${charge}\`);
    return id;
  }
}
`;

const service = (n, m) => `import { BadRequestException, ForbiddenException, Injectable } from "@nestjs/common";
import { differenceInDays } from "date-fns";
import { take } from "es-toolkit";
import Stripe from "stripe";
import { guarantee } from "ts-surety";
import { z } from "zod";
import { label${m}, SETTINGS${m} } from "../modules/m${m}.js";
import { mailsAt, mostRefunds, onlyCharge, readsFirst, refundsAtMost } from "../trusted/stripe.js";
import { Gateway${n} } from "./gateway${n}.js";

const Request = z.object({ charge: z.string(), amount: z.number().int().positive().max(${1000 + n}) });

export interface Item {
  charge: string;
  amount: number;
}

@Injectable()
export class Service${n} {
  constructor(
    private readonly gateway: Gateway${n},
    private readonly stripe: Stripe,
  ) {}

  @guarantee(refundsAtMost(${1000 + n}))
  async refund(body: unknown): Promise<string> {
    const { charge, amount } = Request.parse(body);
    return this.gateway.refund(charge, amount);
  }

  @guarantee(refundsAtMost(${5000 + n}))
  async settle(items: Item[]): Promise<number> {
    let spent = 0;
    for (const { charge, amount } of items) {
      if (!(amount > 0) || spent + amount > ${5000 + n}) continue;
      spent += amount;
      await this.gateway.refund(charge, amount);
    }
    return spent;
  }

  @guarantee(mostRefunds(${3 + n}))
  async refundFirst(items: Item[]): Promise<void> {
    for (const { charge, amount } of take(items, ${3 + n})) await this.gateway.refund(charge, amount);
  }

  @guarantee((id: string) => [onlyCharge(id)])
  @guarantee(readsFirst())
  async cancel(id: string): Promise<string> {
    const charge = await this.stripe.charges.retrieve(id);
    if (charge.id !== id || !charge.paid) throw new BadRequestException("It is not paid");
    if (differenceInDays(new Date(), new Date(charge.created * 1000)) > ${30 + n}) throw new ForbiddenException();
    return this.gateway.refund(charge.id, charge.amount);
  }

  @guarantee(mailsAt("team${n}.example"))
  async enrol(email: string, name: string): Promise<void> {
    if (!email.endsWith("@team${n}.example")) throw new ForbiddenException("Not a colleague");
    await this.stripe.customers.create({ email, name: label${m}(name, SETTINGS${m}.pageSize) });
  }
}
`;

const controller = (n) => `import { Body, Controller, Param, Post } from "@nestjs/common";
import { type Item, Service${n} } from "./service${n}.js";

@Controller("feature${n}")
export class Controller${n} {
  constructor(private readonly service: Service${n}) {}

  @Post("refunds")
  refund(@Body() body: unknown): Promise<string> {
    return this.service.refund(body);
  }

  @Post("settlements")
  settle(@Body() items: Item[]): Promise<number> {
    return this.service.settle(items);
  }

  @Post(":id/cancel")
  cancel(@Param("id") id: string): Promise<string> {
    return this.service.cancel(id);
  }
}
`;

/** Five entries, which also use ordinary module `m`. */
export const feature = (n, m) => ({
  [`features/gateway${n}.ts`]: gateway(n),
  [`features/service${n}.ts`]: service(n, m),
  [`features/controller${n}.ts`]: controller(n),
});

export function appModule(features) {
  const all = (name) => Array.from({ length: features }, (_, n) => name + n);
  const imports = ["Controller", "Gateway", "Service"]
    .flatMap(all)
    .map((name) => `import { ${name} } from "./features/${name.toLowerCase()}.js";`);
  return `import { Module } from "@nestjs/common";
import Stripe from "stripe";
${imports.join("\n")}
import { stripe } from "./trusted/stripe.js";

@Module({
  controllers: [${all("Controller").join(", ")}],
  providers: [{ provide: Stripe, useValue: stripe }, ${[...all("Gateway"), ...all("Service")].join(", ")}],
})
export class AppModule {}
`;
}
