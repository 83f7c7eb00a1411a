// The requests of an approval server. Each change is checked, logged and applied with no await in between, so of two
// runs that race for an approval only one gets it.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import type { Decision, Outcome, Review } from "../types.js";
import { digestOf } from "./remote.js";

export type Status = "pending" | "approved" | "rejected" | "more" | "expired" | "withdrawn" | "used" | "finished";

export interface Request {
  id: string;
  review: Review;
  digest: string;
  submitted: string;
  expires: string;
  status: Status;
  note?: string;
  /** As the run reported it. */
  outcome?: { status: Outcome["status"]; error?: Outcome["error"]; calls: string[] };
}

/** The request is not in a state for what was asked. */
export class Conflict extends Error {}

const MAX_PENDING = 100;

const WHY_NOT: Record<Status, string> = {
  pending: "It has not been approved.",
  approved: "It has been decided.",
  rejected: "It was rejected.",
  more: "More was asked for.",
  expired: "It has expired.",
  withdrawn: "It was withdrawn.",
  used: "Its approval has been used.",
  finished: "Its approval has been used.",
};

const isOpen = ({ status }: Request): boolean => status === "pending" || status === "approved";

export class Ledger {
  /** Differs after every change, and between servers. */
  revision = randomUUID();
  private readonly requests = new Map<string, Request>();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  /** What was open at a restart expires, so a line written into the log can never approve anything. */
  constructor(
    private readonly log: string,
    private readonly lifetimeMs: number,
  ) {
    // It holds effects' arguments, and its folder may be one that others can read.
    fs.appendFileSync(log, "", { mode: 0o600 });
    const text = fs.readFileSync(log, "utf8");
    for (const line of text.split("\n")) this.replay(line);
    if (/[^\n]$/.test(text)) fs.appendFileSync(log, "\n");
    for (const { id } of this.all().filter(isOpen)) this.record(id, { status: "expired" });
  }

  all(): Request[] {
    return [...this.requests.keys()].map((id) => this.get(id));
  }

  submit(review: Review): Request {
    if (this.all().filter(({ status }) => status === "pending").length >= MAX_PENDING)
      throw new Conflict(`${MAX_PENDING} requests are waiting already.`);
    const [id, now] = [randomUUID(), Date.now()];
    const [submitted, expires] = [now, now + this.lifetimeMs].map((time) => new Date(time).toISOString());
    return this.record(id, { status: "pending", review, digest: digestOf(review), submitted, expires });
  }

  decide(id: string, decision: "approved" | "rejected" | "more", note: string | undefined): Request {
    this.expect(id, "pending");
    return this.record(id, { status: decision, note: note?.trim() || undefined });
  }

  use(id: string, digest: string): Request {
    if (this.expect(id, "approved").digest !== digest)
      throw new Conflict("The program, its layers or its guarantees have changed since they were approved.");
    return this.record(id, { status: "used" });
  }

  finish(id: string, outcome: Request["outcome"]): Request {
    this.expect(id, "used");
    return this.record(id, { status: "finished", outcome });
  }

  withdraw(id: string): Request {
    return isOpen(this.get(id)) ? this.record(id, { status: "withdrawn" }) : this.get(id);
  }

  get(id: string): Request {
    const request = this.requests.get(id);
    if (!request) throw new Conflict("There is no such request.");
    const isLate = isOpen(request) && Date.now() >= Date.parse(request.expires);
    return isLate ? this.record(id, { status: "expired" }) : request;
  }

  /** Resolves at the next change, or after `ms`. */
  async changed(ms: number): Promise<void> {
    await once(this.changes, "change", { signal: AbortSignal.timeout(ms) }).catch(() => {});
  }

  private expect(id: string, status: Status): Request {
    const request = this.get(id);
    if (request.status !== status) throw new Conflict(WHY_NOT[request.status]);
    return request;
  }

  private record(id: string, change: Partial<Request>): Request {
    const line = JSON.stringify({ version: 1, at: new Date().toISOString(), id, ...change });
    fs.appendFileSync(this.log, `${line}\n`, { flush: true });
    this.replay(line);
    this.revision = randomUUID();
    this.changes.emit("change");
    return this.requests.get(id)!;
  }

  private replay(line: string): void {
    try {
      const { version, at, ...change } = JSON.parse(line) as Request & { version: unknown; at: string };
      const request = { ...this.requests.get(change.id), ...change };
      if (version === 1 && request.review) this.requests.set(change.id, request);
    } catch {
      // A line that a crash cut short was never acted on.
    }
  }
}

/** What the caller is told. */
export function decisionOf({ id, status, note }: Request): Decision {
  const isSpent = status === "used" || status === "finished" || status === "withdrawn";
  if (isSpent) return { id, decision: "refused", note: WHY_NOT[status] };
  return { id, decision: status, note: status === "expired" ? undefined : note };
}
