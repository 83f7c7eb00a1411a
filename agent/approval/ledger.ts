// The requests of an approval server. It holds the open ones and a page of the rest. Each change is checked, logged and
// applied with no await in between, so of two runs that race for an approval only one gets it.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { Outcome, Review } from "../types.js";
import { PAGE_SIZE, readPage, readRequests, type Page } from "./history.js";
import { Log } from "./log.js";
import { digestOf } from "./remote.js";
import {
  isOpen,
  LAPSED,
  prepare,
  WHY_NOT,
  type Change,
  type LoggedCall,
  type Request,
  type Status,
} from "./request.js";

/** The request is not in a state for what was asked. */
export class Conflict extends Error {}

const MAX_PENDING = 1000;
const SWEEP_MS = 500;

export class Ledger {
  /** Differs after every change, and between servers. */
  revision = randomUUID();
  /** Oldest first. */
  private readonly held = new Map<string, Request>();
  private readonly positions = new WeakMap<Request, number>();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  static async open(file: string, lifetimeMs: number): Promise<Ledger> {
    const log = new Log<Change>(file);
    const { found, older } = await readPage(log);
    const ledger = new Ledger(log, lifetimeMs, older);
    for (const { request, position } of found.reverse()) ledger.hold(request, position);
    return ledger;
  }

  private constructor(
    private readonly log: Log<Change>,
    private readonly lifetimeMs: number,
    /** Every request that is not held was made before this position. */
    public older: number | undefined,
  ) {
    setInterval(() => this.held.forEach((request) => this.expireIfLate(request)), SWEEP_MS).unref();
  }

  recent(): Request[] {
    return [...this.held.values()];
  }

  async page(text?: string, before?: number): Promise<{ requests: Request[] } & Pick<Page, "older">> {
    const { found, older } = await readPage(this.log, text, before);
    return { requests: found.map(({ request }) => this.held.get(request.id) ?? request), older };
  }

  async find(id: string): Promise<Request> {
    const held = this.held.get(id);
    if (held) this.expireIfLate(held);
    const request = held ?? (await readRequests(this.log, [id]))[0];
    if (!request) throw new Conflict("There is no such request.");
    return request;
  }

  submit(review: Review): Request {
    if (this.recent().filter(({ status }) => status === "pending").length >= MAX_PENDING)
      throw new Conflict(`${MAX_PENDING} requests are waiting already.`);
    const [id, now] = [randomUUID(), Date.now()];
    const [submitted, expires] = [new Date(now).toISOString(), new Date(now + this.lifetimeMs).toISOString()];
    const first = { id, status: "pending" as const, review, digest: digestOf(review), submitted, expires };
    const request = { ...first, calls: [] };
    this.hold(request, this.log.append(first));
    this.announce(request);
    return request;
  }

  decide(request: Request, decision: "approved" | "rejected" | "more", note: string | undefined): void {
    this.expect(request, "pending");
    this.record(request, { status: decision, note: note?.trim() ? note : undefined });
  }

  use(request: Request, digest: string): void {
    this.expect(request, "approved");
    if (request.digest !== digest)
      throw new Conflict("The program, its layers or its guarantees have changed since they were approved.");
    this.record(request, { status: "used" });
  }

  /** A call's body waits for its first line, which is flushed. Without its second, it is shown as perhaps made. */
  logCalls(request: Request, calls: LoggedCall[]): void {
    this.expect(request, "used");
    for (const call of calls) this.recordCall(request, call, "effect" in call);
  }

  /** A run that has outlived its server can make no more calls, but can still say how it ended. */
  finish(request: Request, { effects, ...outcome }: Pick<Outcome, "status" | "error" | "effects">): void {
    if (request.status !== "interrupted") this.expect(request, "used");
    for (const [index, call] of effects.entries()) this.recordCall(request, { index, ...call }, false);
    this.record(request, { status: "finished", outcome });
  }

  /** Its caller has gone while it had this status. */
  abandon(request: Request, status: "pending" | "used"): void {
    if (request.status === status) this.close(request, status === "pending" ? "withdrawn" : "interrupted");
  }

  /** Resolves at the next change, or after `ms`. */
  async changed(ms: number): Promise<void> {
    await once(this.changes, "change", { signal: AbortSignal.timeout(ms) }).catch(() => {});
  }

  /** Resolves when the request no longer has this status. */
  async leaves(request: Request, status: Status): Promise<void> {
    while (request.status === status) await once(this.changes, `change ${request.id}`);
  }

  private expect(request: Request, status: Status): void {
    this.expireIfLate(request);
    if (request.status !== status) throw new Conflict(WHY_NOT[request.status]);
  }

  private expireIfLate(request: Request): void {
    const { status, expires } = request;
    if ((status === "pending" || status === "approved") && Date.now() >= Date.parse(expires))
      this.close(request, LAPSED[status]!);
  }

  /** It happens even if the disk is full: what the log leaves open is read as closed. */
  private close(request: Request, status: Status): void {
    try {
      this.record(request, { status });
    } catch {
      request.status = status;
      this.announce(request);
    }
  }

  private recordCall(request: Request, call: LoggedCall, flush: boolean): void {
    const { index, outcome } = call;
    const known = request.calls[index]?.outcome;
    if (!known && !(index === request.calls.length && "effect" in call))
      throw new Conflict(`Call ${index} is out of turn.`);
    if (known !== outcome) this.record(request, { call: known ? { index, outcome } : call }, flush);
  }

  private record(request: Request, fields: Omit<Change, "id">, flush = true): void {
    const change = { id: request.id, ...fields };
    const apply = prepare(change);
    this.log.append(change, { flush });
    apply(request);
    this.announce(request);
  }

  private hold(request: Request, position: number): void {
    this.held.set(request.id, request);
    this.positions.set(request, position);
  }

  private announce({ id }: Request): void {
    const closed = this.recent().filter((request) => !isOpen(request));
    for (const request of closed.slice(0, -PAGE_SIZE)) {
      this.held.delete(request.id);
      this.older = Math.max(this.older ?? 0, this.positions.get(request)!);
    }
    this.revision = randomUUID();
    this.changes.emit("change");
    this.changes.emit(`change ${id}`);
  }
}
