import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface BasketLine {
  sku: string;
  quantity: number;
}

function mergeLines(lines: BasketLine[]): Map<string, number> {
  const wanted = new Map<string, number>();
  for (const { sku, quantity } of lines) {
    if (!Number.isInteger(quantity) || quantity < 1) throw new RangeError(`bad quantity for ${sku}`);
    wanted.set(sku, (wanted.get(sku) ?? 0) + quantity);
  }
  return wanted;
}

// expect proved
export const reserveBasket = guaranteed([m.reservesWithinStock()], async (orderId: string, lines: BasketLine[]) => {
  const wanted = mergeLines(lines);

  const checked = await Promise.all(
    [...wanted].map(async ([sku, quantity]) => {
      const { onHand } = await m.getStock(sku);
      return { sku, quantity, onHand };
    }),
  );

  const short = checked.filter(({ quantity, onHand }) => quantity > onHand);
  if (short.length > 0) return { reserved: [], short: short.map(({ sku }) => sku) };

  const receipts = await Promise.all(checked.map(({ sku, quantity }) => m.reserveStock(sku, quantity, orderId)));
  return { reserved: receipts.map(({ id }) => id), short: [] };
});
