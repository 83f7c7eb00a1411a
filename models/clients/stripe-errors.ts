// They are for `instanceof`. What the SDK throws is arbitrary, and no entry can make one.
import { unmodelled } from "ts-surety/model";

export class StripeError extends Error {
  constructor() {
    super();
    unmodelled("making one of Stripe's errors");
  }
}

export class StripeCardError extends StripeError {}
export class StripeInvalidRequestError extends StripeError {}
export class StripeAPIError extends StripeError {}
export class StripeAuthenticationError extends StripeError {}
export class StripePermissionError extends StripeError {}
export class StripeRateLimitError extends StripeError {}
export class StripeConnectionError extends StripeError {}
export class StripeSignatureVerificationError extends StripeError {}
export class StripeIdempotencyError extends StripeError {}
