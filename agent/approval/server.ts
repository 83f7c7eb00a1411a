// The server of `surety approve`. One token submits and another decides, and neither does the other's work.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { serve, type HttpBindings } from "@hono/node-server";
import { Hono, type Context, type MiddlewareHandler } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import * as v from "valibot";
import { PACKAGE_ROOT } from "../../transformer/version.js";
import { showCall } from "../text.js";
import { card } from "./card.js";
import { Conflict, decisionOf, Ledger } from "./ledger.js";
import { DecisionSchema, OutcomeSchema, ReviewSchema, UseSchema } from "./schemas.js";

export interface ServerOptions {
  port: number;
  /** Holds the log and the submit token. */
  folder: string;
  lifetimeMs: number;
}

/** A poll that is answered without news is also when expiry is noticed. */
const POLL_MS = 5000;
const SHOWN_DECIDED = 50;
const MAX_BODY_BYTES = 16 * 2 ** 20;
const PAGE = { "/": ["index.html", "html"], "/page.css": ["page.css", "css"], "/page.js": ["page.js", "javascript"] };

export async function serveApprovals(options: ServerOptions): Promise<{ page: string; submit: string; log: string }> {
  const { port, folder, lifetimeMs } = options;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const [log, tokenFile] = [path.join(folder, "approvals.jsonl"), path.join(folder, "submit-token")];
  if (!fs.existsSync(tokenFile)) fs.writeFileSync(tokenFile, newToken(), { mode: 0o600 });
  // The token that approves is never stored, since a model with a shell could read it.
  const tokens = { submit: fs.readFileSync(tokenFile, "utf8").trim(), approve: newToken() };

  // The port comes first, so that a second server fails before it touches the log of the first.
  const server = serve({ fetch: (request, env) => app.fetch(request, env), port, hostname: "127.0.0.1" });
  await once(server, "listening");
  let app: ReturnType<typeof routes>;
  try {
    app = routes(new Ledger(log, lifetimeMs), tokens);
  } catch (error) {
    server.close();
    throw error;
  }
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { page: `${origin}/#${tokens.approve}`, submit: `${origin}/#${tokens.submit}`, log };
}

function newToken(): string {
  return randomBytes(24).toString("base64url");
}

/** Refuses a name that was rebound to loopback, and a request that another site's page makes. */
const sameOrigin: MiddlewareHandler<{ Bindings: HttpBindings }> = async (c, next) => {
  const { host = "", origin = `http://${host}` } = c.req.header();
  const isOwn = ["127.0.0.1", "localhost"].some((name) => host === `${name}:${c.env.incoming.socket.localPort}`);
  return isOwn && origin === `http://${host}` ? next() : c.text("This Host or Origin is not the server's own.", 403);
};

async function bodyOf<T>(c: Context, schema: v.GenericSchema<T>): Promise<T> {
  return v.parse(schema, await c.req.json());
}

function routes(ledger: Ledger, tokens: { submit: string; approve: string }): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  const only = (token: string): MiddlewareHandler =>
    bearerAuth({ token, invalidToken: { message: "This token is not good for that." } });
  const [submitter, approver] = [only(tokens.submit), only(tokens.approve)];
  const [none, self] = [["'none'"], ["'self'"]];
  const contentSecurityPolicy = {
    ...{ defaultSrc: none, baseUri: none, formAction: none, frameAncestors: none },
    ...{ scriptSrc: self, styleSrc: self, connectSrc: self },
  };
  app.use(sameOrigin, secureHeaders({ contentSecurityPolicy }), bodyLimit({ maxSize: MAX_BODY_BYTES }));

  for (const [route, [file, type]] of Object.entries(PAGE)) {
    const text = fs.readFileSync(path.join(PACKAGE_ROOT, "dist/page", file!), "utf8");
    app.get(route, (c) => c.body(text, 200, { "content-type": `text/${type}; charset=utf-8` }));
  }

  app.get("/api/requests", approver, async (c) => {
    ledger.all();
    if (c.req.query("after") === ledger.revision) await ledger.changed(POLL_MS);
    const all = ledger.all();
    const decided = all.filter(({ status }) => status !== "pending").slice(-SHOWN_DECIDED);
    const shown = [...all.filter(({ status }) => status === "pending"), ...decided.reverse()];
    return c.json({ revision: ledger.revision, requests: shown.map(({ id, status }) => ({ id, status })) });
  });
  app.get("/api/requests/:id/card", approver, (c) => c.html(card(ledger.get(c.req.param("id")))));
  app.post("/api/requests/:id/decision", approver, async (c) => {
    const { decision, note } = await bodyOf(c, DecisionSchema);
    return c.json(decisionOf(ledger.decide(c.req.param("id"), decision, note)));
  });

  app.post("/api/requests", submitter, async (c) => c.json(decisionOf(ledger.submit(await bodyOf(c, ReviewSchema)))));
  app.get("/api/requests/:id", submitter, async (c) => {
    const id = c.req.param("id");
    if (c.req.query("wait") !== undefined && ledger.get(id).status === "pending") await ledger.changed(POLL_MS);
    return c.json(decisionOf(ledger.get(id)));
  });
  app.post("/api/requests/:id/use", submitter, async (c) => {
    ledger.use(c.req.param("id"), (await bodyOf(c, UseSchema)).digest);
    return c.json({});
  });
  app.post("/api/requests/:id/outcome", submitter, async (c) => {
    const { status, error, effects } = await bodyOf(c, OutcomeSchema);
    ledger.finish(c.req.param("id"), { status, error, calls: effects.map(showCall) });
    return c.json({});
  });
  app.post("/api/requests/:id/withdrawal", submitter, (c) => c.json(decisionOf(ledger.withdraw(c.req.param("id")))));

  app.onError((error, c) => {
    if ("getResponse" in error) return error.getResponse();
    const isMalformed = v.isValiError(error) || error instanceof SyntaxError;
    return c.text(error.message, error instanceof Conflict ? 409 : isMalformed ? 400 : 500);
  });
  return app;
}
