import { guaranteed } from "ts-surety";
import * as chat from "../trusted/desk/chat.js";
import * as rules from "../trusted/desk/rules.js";
import * as web from "../trusted/desk/web.js";

const VENDORS = [
  { name: "Payments", url: "https://status.payments.example.net/summary", channel: "#billing" },
  { name: "Mail", url: "https://status.mail.example.net/summary", channel: "#support" },
  { name: "Hosting", url: "https://status.hosting.example.net/summary", channel: "#engineering" },
];

async function headline(url: string): Promise<string> {
  for (let attempt = 0; attempt < 2; attempt++) {
    try {
      const { status, text } = await web.get(url);
      if (status >= 500) continue;
      return /<h1[^>]*>([^<]*)<\/h1>/i.exec(text)?.[1].trim() ?? "no headline";
    } catch (error) {
      console.warn(`could not load ${url}`, error);
    }
  }
  return "status page unavailable";
}

// expect proved
export const vendorStatus = guaranteed([rules.webDecidesNoChannel()], async () => {
  const troubled: string[] = [];

  for (const { name, url, channel } of VENDORS) {
    const text = await headline(url);
    const healthy = /all systems operational/i.test(text);
    if (!healthy) troubled.push(name);
    await chat.post(channel, `${healthy ? "OK" : "CHECK"} ${name}: ${text.slice(0, 200)}`);
  }

  await chat.post("#desk-ops", troubled.length > 0 ? `Check on: ${troubled.join(", ")}` : "All vendors are healthy");
  return troubled;
});
