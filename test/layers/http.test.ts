import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import * as env from "../../runtime/layers/env.js";
import * as http from "../../runtime/layers/http.js";
import { runUnproved } from "../../runtime/testing/index.js";
import { outcome, reading } from "./support.js";

const COOKIES = ["a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "b=2"];

async function serve() {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    seen.push({ method, url, key: headers.authorization, body: await text(request) });
    if (url === "/moved") response.writeHead(302, { location: `${other.origin}/` });
    if (url === "/empty") response.writeHead(204);
    if (url === "/bytes") return void response.end(Buffer.from([0, 255, 128]));
    if (url === "/json") return void response.writeHead(404, { "x-type": headers["content-type"] }).end('{"a":1}');
    if (url === "/cookies") response.setHeader("set-cookie", COOKIES);
    if (url.startsWith("/echo?")) {
      const { type, hex } = Object.fromEntries(new URLSearchParams(url.slice(6)));
      return void response.setHeader("content-type", type).end(Buffer.from(hex, "hex"));
    }
    if (url === "/slow") response.write("never ends");
    else response.end(url === "/big" ? "x".repeat(101) : "héllo");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  afterAll(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, seen };
}
const api = await serve();
const other = await serve();
const get = (url, options?) => http.request("GET", url, options);

beforeEach(() => {
  api.seen.length = other.seen.length = 0;
  http.configure({ maxResponseBytes: 100, headers: { [api.origin]: { authorization: "key" } } });
});

test("a request arrives, and credentials go only to their origin", async () => {
  const options = { query: { q: "a&b/../#" }, body: "data" };
  expect(await runUnproved(() => http.request("POST", `${api.origin}/x`, options))).toMatchObject({
    status: 200,
    body: "héllo",
  });
  await runUnproved(() => get(other.origin));
  expect(api.seen).toEqual([{ method: "POST", url: "/x?q=a%26b%2F..%2F%23", key: "key", body: "data" }]);
  expect(other.seen).toEqual([{ method: "GET", url: "/", key: undefined, body: "" }]);
});

test("the URL's own query is sent as it is spelled", async () => {
  await runUnproved(() => get(`${api.origin}/x?flag&sig=a%20b/c~%FF`, { query: { q: "1" } }));
  expect(api.seen[0].url).toBe("/x?flag&sig=a%20b/c~%FF&q=1");
});

test("every cookie is kept", async () => {
  const url = `${api.origin}/cookies`;
  const [reply, response] = await runUnproved(() => Promise.all([get(url), http.fetch(url)]));
  expect([reply.cookies, response.headers.getSetCookie()]).toEqual([COOKIES, COOKIES]);
  expect(reply.headers["set-cookie"]).toBe(COOKIES.join(", "));
});

test.each([
  ["text/csv; charset=windows-1252", "e980", "é€"],
  ['text/plain;CHARSET="Shift_JIS"', "93fa967b", "日本"],
  ["text/plain; charset=utf-8", "fffee900", "é"],
  ["text/plain; charset=utf8mb4", "c3a9", "é"],
  ["text/plain", "e9", undefined],
  ["text/plain; charset=shift_jis", "93", undefined],
])("%s: the bytes %s are the text %s", async (type, hex, text) => {
  const url = `${api.origin}/echo?${new URLSearchParams({ type, hex })}`;
  await runUnproved(async () => {
    const response = await http.fetch(url);
    for (const read of [async () => (await get(url)).body, () => response.clone().text(), () => response.text()]) {
      if (text) expect(await read()).toBe(text);
      else await expect(read()).rejects.toThrow(/with status 200, is not (UTF-8|SHIFT_JIS) text/);
    }
    expect(Buffer.from((await get(url, { binary: true })).base64, "base64").toString("hex")).toBe(hex);
    expect(Buffer.from(await (await http.fetch(url)).arrayBuffer()).toString("hex")).toBe(hex);
  });
});

test.each([
  { body: "😀".slice(1) },
  { query: { q: "😀".slice(1) } },
  { body: "é", headers: { "content-type": "text/plain; charset=latin1" } },
  { body: "a", base64: "YQ==" },
  { base64: "data:text/plain;base64,YQ==" },
])("a request that would be garbled is refused (%#)", async (options) => {
  expect([await outcome(() => http.request("POST", api.origin, options)), api.seen]).toEqual(["argument", []]);
});

test("credentials reach an origin however it is spelled", async () => {
  http.configure({ headers: { [`${api.origin.toUpperCase()}/`]: { authorization: "key\n" } } });
  await runUnproved(() => get(api.origin));
  expect(api.seen[0].key).toBe("key");
});

test.each([
  { [api.origin]: { authorization: "SECRET\nSECRET" } },
  { [api.origin]: { authorization: "SECRET€" } },
  { [api.origin]: { authorization: undefined } },
  { [api.origin]: { "Bearer SECRET": "authorization" } },
  { [`${api.origin}/v1`]: { authorization: "SECRET" } },
  { "https://me:SECRET@api.example.com": {} },
  { SECRET: {} },
])("credentials that cannot be sent are refused, and not quoted (%#)", (headers) => {
  expect(() => http.configure({ headers })).toThrow(/^(?!.*SECRET).*header/s);
});

test("a redirect is not followed, and following it by hand meets the contract", async () => {
  const follow = async () => get((await get(`${api.origin}/moved`)).headers.location);
  expect(await outcome(follow, http.onlyOrigins([api.origin]))).toBe("guarantee");
  expect([api.seen.length, other.seen.length]).toEqual([1, 0]);
});

test("a response that is too big or too slow fails", async () => {
  await expect(runUnproved(() => get(`${api.origin}/big`))).rejects.toThrow("over maxResponseBytes");
  http.configure({ timeoutMs: 50 });
  await expect(runUnproved(() => get(`${api.origin}/slow`))).rejects.toMatchObject({ name: "TimeoutError" });
});

test.each(["Host", "X-HTTP-Method-Override", "X-Original-URL"])("the header %s is refused", async (name) => {
  expect(await outcome(() => get(api.origin, { headers: { [name]: "x" } }))).toBe("argument");
  expect(api.seen).toEqual([]);
});

test("fetch gives a real Response, as the global does", async () => {
  const exchange = async (send, path, init?) => {
    const response = await send(new URL(path, other.origin), init);
    const { ok, status, statusText, headers } = response;
    const bytes = Buffer.from(await response.arrayBuffer());
    return [response instanceof Response, ok, status, statusText, headers.get("x-type"), bytes, other.seen.pop()];
  };
  for (const [path, init] of [
    ["/"],
    ["/bytes"],
    ["/empty", { method: "delete" }],
    ["/moved", { redirect: "manual" }],
    ["/json", { method: "POST", body: "é", headers: [["Authorization", "mine"]] }],
    [
      "/json",
      { method: "POST", body: new URLSearchParams({ a: "b c" }), headers: new Headers({ authorization: "x" }) },
    ],
    ["/json", { method: "PUT", body: new Uint8Array([104, 105]), headers: { "Content-Type": "a/b" } }],
  ] as const)
    expect(await runUnproved(() => exchange(http.fetch, path, init))).toEqual(await exchange(fetch, path, init));
  const init = { method: "POST", body: "" };
  expect(await runUnproved(async () => (await http.fetch(`${api.origin}/json`, init)).json())).toEqual({ a: 1 });
});

test("fetch is held by the contracts, follows no redirect, and heeds its signal", async () => {
  expect(await outcome(() => http.fetch(other.origin), http.onlyOrigins([api.origin]))).toBe("guarantee");
  await expect(http.fetch(other.origin)).rejects.toMatchObject({ code: "no-receipt" });
  await expect(runUnproved(() => http.fetch(`${other.origin}/a/../b`))).rejects.toThrow("plain URL");
  await expect(runUnproved(() => http.fetch(`${api.origin}/moved`))).rejects.toThrow("does not follow redirects");
  await expect(runUnproved(() => http.fetch(other.origin, { signal: AbortSignal.abort("early") }))).rejects.toBe(
    "early",
  );
  await expect(runUnproved(() => http.fetch(other.origin, { integrity: "sha256-x" }))).rejects.toThrow("integrity");
  expect(other.seen).toEqual([]);
  const slow = runUnproved(() => http.fetch(`${api.origin}/slow`, { signal: AbortSignal.timeout(20) }));
  await expect(slow).rejects.toMatchObject({ name: "TimeoutError" });
});

const API = "https://api.example.com";
const origin = http.onlyOrigins([API]);
const safe = http.onlyUnder([`${API}/safe`]);
test.each([
  [API, origin, "ok"],
  [`${API}/a%20b/.well-known/x.json?q=/../`, origin, "ok"],
  [`${API}.evil.example/`, origin, "guarantee"],
  [`${API}:8443/`, origin, "guarantee"],
  [`${API}@evil.example/`, origin, "requires"],
  [`${API}\\@evil.example/`, origin, "requires"],
  [`${API}/`, http.onlyOrigins(["https:/"]), "guarantee"],
  [`${API}/safe?x`, safe, "ok"],
  [`${API}/safe/x`, http.onlyUnder([`${API}/safe/`]), "ok"],
  [`${API}/safety`, safe, "guarantee"],
  ...["..", "%2e%2e", "%2E.", ".%2e", "%252e%252e", "x%2f..", "..;", ".\t.", "x\\.."].map((part) => [
    `${API}/safe/${part}/admin`,
    safe,
    "requires",
  ]),
  ["http://api.example.com/", http.httpsOnly(), "guarantee"],
  [API, http.httpsOnly(), "ok"],
  [API, http.onlyMethods(["POST"]), "guarantee"],
  [API, http.onlyMethods(["GET"]), "ok"],
  [API, http.atMost(0), "guarantee"],
])("%s (%#)", async (url, contract, expected) => {
  expect(await reading(http.request, {}, () => get(url), contract)).toBe(expected);
});

test("the URL parser keeps the origin and path of whatever isUrl accepts", () => {
  const pieces = fc.constantFrom(..."/ / . .. a %2e %2E %2f %5c %41 % ? # @ : \\ ; \t".split(" "));
  let accepted = 0;
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 6 }), (parts) => {
      const url = `${API}/safe/${parts.join("")}`;
      if (!http.isUrl(url)) return;
      accepted++;
      const parsed = new URL(url);
      expect(parsed.origin + parsed.pathname).toBe(url.split("?")[0]);
    }),
    { numRuns: 5000, seed: 1 },
  );
  expect(accepted).toBeGreaterThan(500);
});

test("no request follows a secret", async () => {
  vi.stubEnv("TOKEN", "t").stubEnv("LEVEL", "l");
  const secrets = http.noneAfterSecrets(["TOKEN"]);
  expect(await outcome(async () => [env.read("LEVEL"), await get(api.origin), env.read("TOKEN")], secrets)).toBe("ok");
  expect(await outcome(() => get(api.origin, { body: env.readOptional("TOKEN") }), secrets)).toBe("guarantee");
  expect(await outcome(() => get(api.origin, { body: env.read("LEVEL") }), http.noneAfter(env.read))).toBe("guarantee");
  expect(api.seen).toHaveLength(1);
});
