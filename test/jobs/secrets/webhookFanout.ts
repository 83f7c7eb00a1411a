import { guaranteed } from "ts-surety";
import * as files from "../trusted/desk/files.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";
import * as web from "../trusted/desk/web.js";

interface Subscriber {
  name: string;
  url: string;
}

const SUBSCRIBERS: Subscriber[] = [
  { name: "crm", url: "https://crm.example.com/hooks/desk" },
  { name: "analytics", url: "https://analytics.example.com/hooks/desk" },
  { name: "roadmap", url: "https://roadmap.example.com/hooks/desk" },
];

async function deliver({ name, url }: Subscriber, payload: string): Promise<void> {
  const secret = await vault.read(`webhooks/${name}`);
  const { status, text } = await web.post(url, { "x-webhook-secret": secret }, payload);
  if (status >= 300) throw new Error(`${status}: ${text}`);
}

// expect proved
export const webhookFanout = guaranteed(
  [rules.noSecretLogged(), rules.noSecretInFiles(), rules.noSecretReturned()],
  async (event: { type: string; ticketId: string }) => {
    const payload = JSON.stringify({ ...event, sentAt: Date.now() });
    const outcomes = await Promise.allSettled(SUBSCRIBERS.map((subscriber) => deliver(subscriber, payload)));
    const failed = SUBSCRIBERS.filter((_, index) => outcomes[index].status === "rejected").map(({ name }) => name);

    if (failed.length > 0) {
      console.warn(`undelivered: ${failed.join(", ")}`);
      await files.write(`dead-letters/${event.ticketId}.json`, JSON.stringify({ payload, failed }));
    }
    return { delivered: SUBSCRIBERS.length - failed.length, failed };
  },
);
