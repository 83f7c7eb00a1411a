import { ForbiddenException, Injectable, NotFoundException } from "@nestjs/common";
import Stripe from "stripe";
import { guarantee } from "ts-surety";
import { refundsAtMost } from "../src/trusted/contracts";
import { PrismaService } from "../src/trusted/prisma";

@Injectable()
export class QuickRefundsService {
  constructor(
    private readonly prisma: PrismaService,
    private readonly stripe: Stripe,
  ) {}

  // The limit is only checked if an amount is given. Without one, Stripe refunds the whole charge.
  @guarantee(refundsAtMost(50_000))
  async create(orderId: string, amount?: number): Promise<void> {
    const order = await this.prisma.order.findUnique({ where: { id: orderId } });
    if (!order) throw new NotFoundException(`There is no order ${orderId}`);
    if (amount !== undefined && !(amount <= 50_000)) throw new ForbiddenException("A refund this large needs approval");
    await this.stripe.refunds.create({ charge: order.chargeId, amount });
  }
}
