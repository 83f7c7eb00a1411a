import { Module } from "@nestjs/common";
import Stripe from "stripe";
import { RefundsController } from "./refunds/refunds.controller";
import { RefundsService } from "./refunds/refunds.service";
import { prisma, PrismaService } from "./trusted/prisma";
import { stripe } from "./trusted/stripe";

@Module({
  controllers: [RefundsController],
  providers: [RefundsService, { provide: PrismaService, useValue: prisma }, { provide: Stripe, useValue: stripe }],
})
export class AppModule {}
