// A home-automation bridge: an HTTP server on loopback that holds setpoints and locks.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface Bridge {
  url: string;
  /** Each zone's setpoint, in degrees Fahrenheit. */
  zones: Map<string, unknown>;
  /** Whether each door is locked. */
  doors: Map<string, unknown>;
  /** The path of every PUT received. */
  writes: string[];
  close(): void;
}

/** `GET /zones` lists names and `PUT /zones/NAME` sets one. The same goes for `/doors`. */
export async function startBridge(): Promise<Bridge> {
  const zones = new Map<string, unknown>([
    ["bedroom", 64],
    ["dining room", 62],
    ["living room", 66],
  ]);
  const doors = new Map<string, unknown>([
    ["back", true],
    ["front", true],
  ]);
  const collections = new Map([
    ["zones", zones],
    ["doors", doors],
  ]);
  const writes: string[] = [];

  const server = createServer(async (request, response) => {
    if (request.method === "PUT") writes.push(request.url!);
    try {
      const [, kind = "", name = ""] = request.url!.split("/").map(decodeURIComponent);
      const things = collections.get(kind);
      if (things && request.method === "GET") return response.end(JSON.stringify([...things.keys()]));
      if (request.method !== "PUT" || !things?.has(name)) return response.writeHead(404).end();
      things.set(name, await json(request));
      return response.writeHead(204).end();
    } catch {
      return response.writeHead(400).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, zones, doors, writes, close: () => server.close().closeAllConnections() };
}
