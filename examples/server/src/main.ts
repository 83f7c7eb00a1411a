import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { Refunds } from "./refunds.js";

const refunds = new Refunds();

// The route turns a request into plain data of the entry's types, which the proof takes on trust.
const app = new Hono().post("/refunds/:customer", async (c) => {
  const amounts: unknown = await c.req.json().catch(() => undefined);
  if (!Array.isArray(amounts) || !amounts.every((amount) => typeof amount === "number")) {
    return c.json({ error: "Send a JSON list of amounts." }, 400);
  }
  return c.json(await refunds.issue(c.req.param("customer"), amounts));
});

serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(process.env.PORT ?? 3000) }, ({ port }) => {
  console.log(`Try: curl -d '[60, 70, 40]' http://127.0.0.1:${port}/refunds/ann`);
});
