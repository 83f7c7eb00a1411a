// The http layer's `fetch` is held by the layer's contracts, and its Response can be used.
import { guaranteed } from "ts-surety";
import * as http from "ts-surety/layers/http";
import { fetch } from "ts-surety/layers/http";

const API = "https://api.example.com";
const JSON_HEADERS = { "content-type": "application/json" };

// expect proved
export const everyday = guaranteed(
  [http.onlyOrigins([API]), http.onlyMethods(["GET", "POST"]), http.atMost(2)],
  async (id: string, note: string) => {
    const response = await fetch(`${API}/users/${encodeURIComponent(id)}`, { signal: AbortSignal.timeout(500) });
    if (!response.ok) throw new Error(`${response.status} ${response.statusText}: ${await response.text()}`);
    if (!response.headers.get("content-type")?.includes("json")) return undefined;
    const user = (await response.json()) as { name: string };
    const body = JSON.stringify({ name: user.name, note });
    return (await fetch(`${API}/notes`, { method: "post", headers: JSON_HEADERS, body })).json();
  },
);

// expect proved
export const formsAndHeaders = guaranteed([http.onlyUnder([`${API}/token`])], async (code: string) => {
  const headers = new Headers({ accept: "text/plain" });
  headers.set("x-code", code);
  const params = new URLSearchParams({ code });
  return (await fetch(`${API}/token?${params}`, { method: "POST", headers, body: params })).text();
});

// expect proved
export const oneForEach = guaranteed([http.onlyOrigins([API]), http.atMost(6)], async () => {
  const { items } = (await (await fetch(`${API}/items`)).json()) as { items: { id: string }[] };
  if (Array.isArray(items)) await Promise.all(items.slice(0, 5).map(({ id }) => fetch(`${API}/items/${id}`)));
});

// expect refuted
export const longerHost = guaranteed([http.onlyOrigins([API])], (rest: string) => fetch(`${API}${rest}`));

// expect refuted
export const afterAFailure = guaranteed([http.onlyMethods(["GET"])], async () => {
  const response = await fetch(`${API}/a`);
  if (!response.ok) await fetch(`${API}/a`, { method: "DELETE" });
});

// expect unknown
export const followsTheServer = guaranteed([http.onlyOrigins([API])], async () => {
  const response = await fetch(`${API}/a`, { redirect: "manual" });
  await fetch(response.headers.get("location") ?? API);
});

// expect unsupported
export const streamsFromAnEffect = guaranteed([http.atMost(1)], async () => {
  async function* parts() {
    yield new Uint8Array(await (await fetch(API)).arrayBuffer());
  }
  await fetch(API, { method: "POST", body: parts() });
});

// expect unsupported
export const actsOnAbort = guaranteed([http.atMost(0)], () => {
  AbortSignal.timeout(1).addEventListener("abort", () => void fetch(API));
});

// expect unsupported
export const theGlobal = guaranteed([http.atMost(1)], () => globalThis.fetch(API));

// expect proved
export const givesTheResponse = guaranteed([http.onlyOrigins([API]), http.atMost(1)], async () => {
  const response = await fetch(`${API}/a`);
  console.log(response.status, response.headers.getSetCookie(), response);
  return response;
});
