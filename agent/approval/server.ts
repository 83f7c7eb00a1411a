// The server of `surety approve`. One token submits and another decides, and neither does the other's work.
import { once } from "node:events";
import fs from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { serve, type HttpBindings } from "@hono/node-server";
import { Hono, type Context, type MiddlewareHandler } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { stream } from "hono/streaming";
import { getMimeType } from "hono/utils/mime";
import * as v from "valibot";
import { sha256 } from "../../transformer/files.js";
import { PACKAGE_ROOT } from "../../transformer/version.js";
import { formCard, recordCard } from "./card.js";
import { newToken, takeFolder } from "./folder.js";
import { Conflict, Ledger } from "./ledger.js";
import { WAITING_HEADER } from "./remote.js";
import { decisionOf, type Request } from "./request.js";
import { CallsSchema, DecisionSchema, OutcomeSchema, PageSchema, ReviewSchema, UseSchema } from "./schemas.js";

type Env = { Bindings: HttpBindings };

export interface ServerOptions {
  port: number;
  /** Holds the log and the submit token. */
  folder: string;
  lifetimeMs: number;
}

const POLL_MS = 5000;
const MIB = 2 ** 20;
const PAGE_FOLDER = path.join(PACKAGE_ROOT, "dist/page");

export async function serveApprovals(options: ServerOptions): Promise<{ page: string; submit: string; log: string }> {
  const { port, folder, lifetimeMs } = options;
  const { log, submitToken } = await takeFolder(folder);
  // The token that approves is never stored, since a model with a shell could read it.
  const tokens = { submit: submitToken, approve: newToken() };
  const { fetch } = routes(await Ledger.open(log, lifetimeMs), tokens);
  const server = serve({ fetch, port, hostname: "127.0.0.1" }) as Server;
  // A run may be quiet for long between two calls, and must not find its connection closing.
  server.keepAliveTimeout = 0;
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { page: `${origin}/#${tokens.approve}`, submit: `${origin}/#${tokens.submit}`, log };
}

/** Refuses a name that was rebound to loopback, and a request that another site's page makes. */
const sameOrigin: MiddlewareHandler<Env> = async (c, next) => {
  const { host = "", origin = `http://${host}` } = c.req.header();
  const isOwn = ["127.0.0.1", "localhost"].some((name) => host === `${name}:${c.env.incoming.socket.localPort}`);
  return isOwn && origin === `http://${host}` ? next() : c.text("This Host or Origin is not the server's own.", 403);
};

async function bodyOf<T>(c: Context, schema: v.GenericSchema<T>): Promise<T> {
  return v.parse(schema, await c.req.json());
}

function upTo(mebibytes: number): MiddlewareHandler {
  return bodyLimit({ maxSize: mebibytes * MIB, onError: (c) => c.text(`It is over ${mebibytes} MiB.`, 413) });
}

function routes(ledger: Ledger, tokens: { submit: string; approve: string }): Hono<Env> {
  const app = new Hono<Env>();
  const only = (token: string): MiddlewareHandler =>
    bearerAuth({ token, hashFunction: sha256, invalidToken: { message: "This token is not good for that." } });
  const [none, self] = [["'none'"], ["'self'"]];
  const contentSecurityPolicy = {
    ...{ defaultSrc: none, baseUri: none, formAction: none, frameAncestors: none },
    ...{ scriptSrc: self, styleSrc: self, connectSrc: self },
  };
  app.use(sameOrigin, secureHeaders({ contentSecurityPolicy }));

  for (const file of fs.readdirSync(PAGE_FOLDER)) {
    const text = fs.readFileSync(path.join(PAGE_FOLDER, file), "utf8");
    app.get(file === "index.html" ? "/" : `/${file}`, (c) => c.body(text, 200, { "content-type": getMimeType(file)! }));
  }

  app.route("/api/requests", approverRoutes(ledger, only(tokens.approve)));
  app.route("/api/requests", callerRoutes(ledger, only(tokens.submit)));

  app.onError((error, c) => {
    if ("getResponse" in error) return error.getResponse();
    const isMalformed = v.isValiError(error) || error instanceof SyntaxError;
    return c.text(error.message, error instanceof Conflict ? 409 : isMalformed ? 400 : 500);
  });
  return app;
}

function approverRoutes(ledger: Ledger, approver: MiddlewareHandler): Hono<Env> {
  const app = new Hono<Env>();
  app.get("/", approver, async (c) => {
    if (c.req.query("after") === ledger.revision) await ledger.changed(POLL_MS);
    const requests = ledger.recent().map(({ id, status, calls }) => {
      const settled = calls.filter(({ outcome }) => outcome !== "pending").length;
      return { id, status, progress: calls.length + settled };
    });
    return c.json({ revision: ledger.revision, requests, older: ledger.older });
  });
  app.get("/history", approver, async (c) => {
    const { text, before } = v.parse(PageSchema, c.req.query());
    const { requests, older } = await ledger.page(text, before);
    return c.json({ cards: requests.map((request) => String(recordCard(request))), older });
  });
  app.get("/:id/form", approver, async (c) => c.html(formCard(await ledger.find(c.req.param("id")))));
  app.get("/:id/card", approver, async (c) => c.html(recordCard(await ledger.find(c.req.param("id")))));
  app.post("/:id/decision", approver, upTo(16), async (c) => {
    const [{ decision, note }, request] = [await bodyOf(c, DecisionSchema), await ledger.find(c.req.param("id"))];
    ledger.decide(request, decision, note);
    return c.json(decisionOf(request));
  });
  return app;
}

function callerRoutes(ledger: Ledger, submitter: MiddlewareHandler): Hono<Env> {
  const app = new Hono<Env>();
  // More than the highest limit on what can leave a sandbox.
  const ofCalls = upTo(384);

  /** With `?wait`, the body comes when the request leaves this status, and a caller that hangs up abandons it. */
  function answer(c: Context<Env>, request: Request, status: "pending" | "used"): Response {
    if (c.req.query("wait") === undefined || request.status !== status) return c.json(decisionOf(request));
    const { socket } = c.env.incoming;
    if (socket.destroyed) ledger.abandon(request, status);
    else socket.once("close", () => ledger.abandon(request, status));
    c.header(WAITING_HEADER, request.id);
    return stream(c, async (body) => {
      await body.write("\n");
      await ledger.leaves(request, status);
      await body.write(JSON.stringify(decisionOf(request)));
    });
  }

  app.post("/", submitter, upTo(16), async (c) => answer(c, ledger.submit(await bodyOf(c, ReviewSchema)), "pending"));
  app.get("/:id", submitter, async (c) => answer(c, await ledger.find(c.req.param("id")), "pending"));
  app.post("/:id/use", submitter, upTo(16), async (c) => {
    const [{ digest }, request] = [await bodyOf(c, UseSchema), await ledger.find(c.req.param("id"))];
    ledger.use(request, digest);
    return answer(c, request, "used");
  });
  app.post("/:id/calls", submitter, ofCalls, async (c) => {
    ledger.logCalls(await ledger.find(c.req.param("id")), await bodyOf(c, CallsSchema));
    return c.json({});
  });
  app.post("/:id/outcome", submitter, ofCalls, async (c) => {
    ledger.finish(await ledger.find(c.req.param("id")), await bodyOf(c, OutcomeSchema));
    return c.json({});
  });
  return app;
}
