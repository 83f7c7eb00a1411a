// Asks the server of `surety approve`.
import { canonicalJson } from "../../runtime/datum.js";
import { sha256 } from "../../transformer/files.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import type { Approver, Decision, Review } from "../types.js";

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

const TIMEOUT_MS = 10_000;

/** `address` is the one that `surety approve` prints for submitting. */
export function remoteApprover(address: string, options: RemoteOptions = {}): Approver {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.hash || url.protocol !== "http:" || !["127.0.0.1", "localhost"].includes(url.hostname))
    throw new ConfigurationError("option", "The approver's address must be http://127.0.0.1:PORT/#TOKEN.");

  async function call(path: string, body?: object, signal = AbortSignal.timeout(TIMEOUT_MS)): Promise<Decision> {
    const response = await fetch(`${url!.origin}/api/requests${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${url!.hash.slice(1)}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
      redirect: "error",
      signal,
    }).catch((cause: unknown) => {
      throw new Error(`No approval server answers at ${url!.origin}. Start \`surety approve\`.`, { cause });
    });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Decision;
  }

  return async (review, signal) => {
    const id = options.id ?? (await call("", review)).id!;
    const path = `/${encodeURIComponent(id)}`;
    let answer = await call(path);
    if (answer.decision === "pending" && options.wait === false)
      return { ...answer, note: `When it is approved, run again with --approval ${id}` };
    if (answer.decision === "pending") options.onWaiting?.(id);
    try {
      while (answer.decision === "pending") answer = await call(`${path}?wait`, undefined, signal);
    } catch (error) {
      await call(`${path}/withdrawal`, {}).catch(() => {});
      throw error;
    }
    if (answer.decision !== "approved") return answer;
    await call(`${path}/use`, { digest: digestOf(review) });
    return { ...answer, report: async (outcome) => void (await call(`${path}/outcome`, outcome)) };
  };
}
