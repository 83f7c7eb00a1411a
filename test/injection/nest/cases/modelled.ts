// Objects of modelled libraries.
import { BadRequestException, Injectable, Logger } from "@nestjs/common";
import { ConfigService } from "@nestjs/config";
import type { Logger as Pino } from "pino";
import { guarantee, guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

class TooMuch extends BadRequestException {
  constructor(readonly amount: number) {
    super(`${amount} is too much`);
  }
}

@Injectable()
export class Refunds {
  private readonly logger = new Logger(Refunds.name);

  constructor(private readonly config: ConfigService) {}

  // expect proved
  @guarantee(bank.maxSpend(500))
  async loggedAndConfigured(refund: { amount: number }) {
    if (!(refund.amount > 0 && refund.amount <= 500)) throw new TooMuch(refund.amount);
    this.logger.log(refund);
    await bank.transfer(this.config.getOrThrow("PAYEE"), refund.amount);
  }

  // expect rejected
  @guarantee(bank.maxSpend(500))
  async settingIsUnbounded() {
    await bank.transfer("ann", this.config.getOrThrow("AMOUNT"));
  }
}

// expect proved
export const loggerAsAnArgument = guaranteed([bank.maxSpend(5)], async (log: Pino, tip: { amount: number }) => {
  if (!(tip.amount > 0 && tip.amount <= 5)) return;
  log.info(tip);
  await bank.transfer("ann", tip.amount);
});
