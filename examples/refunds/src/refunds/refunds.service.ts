import {
  BadGatewayException,
  BadRequestException,
  ConflictException,
  ForbiddenException,
  Injectable,
  Logger,
  NotFoundException,
  ServiceUnavailableException,
} from "@nestjs/common";
import Stripe from "stripe";
import { guarantee, SuretyError } from "ts-surety";
import type { Refund } from "../generated/client";
import {
  changesOneOrder,
  readOnly,
  recordsAnswers,
  recordsFirst,
  refundsADay,
  refundsAtMost,
  withinOrder,
} from "../trusted/contracts";
import { PrismaService } from "../trusted/prisma";
import { CreateRefundDto } from "./create-refund.dto";

const APPROVAL_LIMIT = 50_000;

@Injectable()
export class RefundsService {
  private readonly logger = new Logger(RefundsService.name);

  constructor(
    private readonly prisma: PrismaService,
    private readonly stripe: Stripe,
  ) {}

  @guarantee(readOnly())
  async findAll(orderId: string): Promise<Refund[]> {
    return this.prisma.refund.findMany({ where: { orderId }, orderBy: { amount: "desc" } });
  }

  @guarantee((orderId: string) => [withinOrder(orderId)])
  @guarantee(refundsAtMost(50_000), refundsADay(60_000), recordsFirst(), recordsAnswers(), changesOneOrder())
  async create(orderId: string, dto: CreateRefundDto): Promise<Refund> {
    const { id, charge, amount } = await this.reserve(orderId, dto);
    let accepted: Stripe.Refund;
    try {
      accepted = await this.stripe.refunds.create({ charge, amount }, { idempotencyKey: id });
    } catch (error) {
      // Stripe may have acted all the same, so the amount stays reserved.
      this.logger.error(`Refund ${id} is still pending`, error);
      if (error instanceof SuretyError && error.code === "quota")
        throw new ServiceUnavailableException("Today's limit on refunds is reached. This one stays pending");
      throw new BadGatewayException("Stripe did not confirm the refund");
    }
    this.logger.log(`Refunded ${amount} of order ${orderId}`);
    return this.prisma.refund.update({ where: { id }, data: { stripeId: accepted.id } });
  }

  private reserve(orderId: string, dto: CreateRefundDto): Promise<{ id: string; charge: string; amount: number }> {
    return this.prisma.$transaction(async (tx) => {
      const order = await tx.order.findUnique({ where: { id: orderId } });
      if (!order) throw new NotFoundException(`There is no order ${orderId}`);

      const left = order.total - order.refunded;
      const amount = dto.amount ?? left;
      if (!(amount > 0 && amount <= left)) throw new BadRequestException(`${left} cents of the order are left`);
      if (amount > APPROVAL_LIMIT) throw new ForbiddenException("A refund this large needs approval");

      const { count } = await tx.order.updateMany({
        where: { id: orderId, refunded: order.refunded },
        data: { refunded: { increment: amount } },
      });
      if (count === 0) throw new ConflictException("The order was refunded meanwhile");

      const refund = await tx.refund.create({ data: { orderId, amount, reason: dto.reason } });
      return { id: refund.id, charge: order.chargeId, amount };
    });
  }
}
