import { Body, Controller, Get, Param, Post } from "@nestjs/common";
import type { Refund } from "../generated/client";
import { CreateRefundDto } from "./create-refund.dto";
import { RefundsService } from "./refunds.service";

@Controller("orders/:orderId/refunds")
export class RefundsController {
  constructor(private readonly refunds: RefundsService) {}

  @Get()
  findAll(@Param("orderId") orderId: string): Promise<Refund[]> {
    return this.refunds.findAll(orderId);
  }

  @Post()
  create(@Param("orderId") orderId: string, @Body() dto: CreateRefundDto): Promise<Refund> {
    return this.refunds.create(orderId, dto);
  }
}
