import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface TrueUp {
  invoiceId: string;
  addedSeats: number;
  seatPrice: number;
  daysLeft: number;
  daysInPeriod: number;
  discountCents?: number;
}

function prorate(full: number, daysLeft: number, daysInPeriod: number): number {
  const share = Math.min(1, Math.max(0, daysLeft / daysInPeriod));
  return Math.floor(full * share);
}

// expect proved
export const seatTrueUp = guaranteed(
  ({ addedSeats, seatPrice }) => [m.chargesAtMost(addedSeats * seatPrice), m.recordsCharges()],
  async ({ invoiceId, addedSeats, seatPrice, daysLeft, daysInPeriod, discountCents = 0 }: TrueUp) => {
    if (!Number.isInteger(addedSeats) || addedSeats <= 0) return null;
    if (!(seatPrice > 0)) throw new RangeError("the seat price must be positive");

    const prorated = prorate(addedSeats * seatPrice, daysLeft, daysInPeriod);
    const cents = prorated - Math.max(0, Math.round(discountCents));
    if (!Number.isSafeInteger(cents) || cents < 50) return null;

    const { id } = await m.charge({ invoiceId, cents });
    await m.postLedger({ kind: "charge", reference: id, cents });
    return { chargeId: id, cents };
  },
);
