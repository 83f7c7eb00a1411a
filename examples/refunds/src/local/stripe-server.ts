// Stands in for Stripe's API, so that the example needs no account. It accepts every refund, and prints it.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const STRIPE_PORT = Number(process.env.STRIPE_PORT ?? 12111);

export async function startStripeServer(): Promise<void> {
  let count = 0;
  const server = createServer(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    console.log(`Stripe refunds ${form.get("amount")} of ${form.get("charge")}`);
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ id: `re_${++count}`, object: "refund" }));
  });
  await once(server.listen(STRIPE_PORT, "127.0.0.1"), "listening");
}
