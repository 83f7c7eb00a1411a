// Asks the server of `surety approve`. A connection stays open while the caller waits, and another while it runs, so
// the server learns at once of a caller that has died, however it did.
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { canonicalJson } from "../../runtime/datum.js";
import { sha256 } from "../../transformer/files.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import type { Answer, Approver, Decision, Review } from "../types.js";

/** Covers what the person saw as well as the digests in it, so an approval of a misleading page is good for nothing. */
export function digestOf(review: Review): string {
  return sha256(canonicalJson(review));
}

export interface RemoteOptions {
  /** Takes up an earlier request instead of making one. */
  id?: string;
  /** With `false`, a request that is not yet decided is left open, and the answer is `pending`. */
  wait?: boolean;
  onWaiting?(id: string): void;
}

/** Has the request's id, on a response whose body waits for a decision. */
export const WAITING_HEADER = "surety-waiting";

const TIMEOUT_MS = 30_000;
const SOON_MS = 20;

/** `address` is the one that `surety approve` prints for submitting. */
export function remoteApprover(address: string, options: RemoteOptions = {}): Approver {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.hash || url.protocol !== "http:" || !["127.0.0.1", "localhost"].includes(url.hostname))
    throw new ConfigurationError("option", "The approver's address must be http://127.0.0.1:PORT/#TOKEN.");

  const approve = async (review: Review, signal: AbortSignal): Promise<Answer> => {
    const query = options.wait === false ? "" : "?wait";
    const response = await (options.id
      ? send(url, `/${encodeURIComponent(options.id)}${query}`, undefined, { signal })
      : send(url, query, review, { signal }));
    const waiting = response.headers[WAITING_HEADER];
    if (waiting) options.onWaiting?.(String(waiting));
    const body = await text(response).catch((cause: unknown) => {
      throw new Error("The approval server stopped before it had an answer. Run again when it is back.", { cause });
    });
    const answer = JSON.parse(body) as Decision;
    if (answer.decision === "pending")
      return { ...answer, note: `When it is approved, run again with --approval ${answer.id}` };
    if (answer.decision !== "approved") return answer;
    return { ...answer, ...(await use(url, `/${encodeURIComponent(answer.id!)}`, digestOf(review))) };
  };
  return Object.assign(approve, { keepsTime: true });
}

async function use(url: URL, path: string, digest: string): Promise<Pick<Answer, "log" | "report">> {
  const presence = (await send(url, `${path}/use?wait`, { digest })).on("error", () => {}).resume();
  // One connection keeps the messages in order.
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const post = async (route: string, body: object): Promise<void> =>
    void (await text(await send(url, `${path}/${route}`, body, { agent })));
  // How a call went goes with the next call, if that comes soon. The report makes up for any that is lost.
  const unsent: object[] = [];
  const flush = (): void => void (unsent.length > 0 && post("calls", unsent.splice(0)).catch(() => {}));
  return {
    log: {
      started: (index, call) => post("calls", [...unsent.splice(0), { index, ...call, outcome: "pending" }]),
      settled(index, outcome) {
        if (unsent.push({ index, outcome }) === 1) setTimeout(flush, SOON_MS);
      },
    },
    report({ status, error, effects }) {
      unsent.length = 0;
      return post("outcome", { status, error, effects }).finally(() => (agent.destroy(), presence.destroy()));
    },
  };
}

/** Resolves when the headers arrive. `fetch` would give up on a body that takes five minutes. */
async function send(url: URL, path: string, body?: object, more?: http.RequestOptions): Promise<http.IncomingMessage> {
  const request = http.request(`${url.origin}/api/requests${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${url.hash.slice(1)}`, "content-type": "application/json" },
    agent: false,
    ...more,
  });
  request.on("error", () => {}).end(body && JSON.stringify(body));
  let response: http.IncomingMessage;
  try {
    [response] = await once(request, "response", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch (cause) {
    request.destroy();
    throw new Error(`No approval server answers at ${url.origin}. Start \`surety approve\`.`, { cause });
  }
  if (response.statusCode !== 200) throw new Error(await text(response));
  return response;
}
