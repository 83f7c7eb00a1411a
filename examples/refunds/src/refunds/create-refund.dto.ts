import { IsInt, IsNotEmpty, IsOptional, IsPositive, IsString } from "class-validator";

export class CreateRefundDto {
  /** In cents. Default: all that is left of the order. */
  @IsOptional()
  @IsInt()
  @IsPositive()
  amount?: number | null;

  @IsString()
  @IsNotEmpty()
  reason!: string;
}
