// What code on an adopted Stripe client still imports: the classes of its errors.
import { standsFor, unmodelled } from "ts-surety/model";

standsFor({ stripe: ">=12 <24" });

export * as errors from "./stripe-errors.js";

export default class Stripe {
  constructor(...args: unknown[]) {
    unmodelled("a Stripe client that is not adopted", ...args);
  }
}
