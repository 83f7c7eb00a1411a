// A help desk.
import { calls, contract, effect } from "ts-surety";

export type Priority = "low" | "normal" | "high" | "urgent";
export type Status = "new" | "open" | "waiting" | "solved";

export interface Ticket {
  id: number;
  subject: string;
  status: Status;
  priority: Priority;
  requester: { email: string; customerId: string; plan: "free" | "pro" | "enterprise" };
  assignee: string | null;
  labels: string[];
  comments: { author: string; body: string; at: string }[];
  updatedAt: string;
  sla?: { dueAt: string; breachedMinutes: number };
}

export interface TicketChange {
  assignee?: string;
  priority?: Priority;
  labels?: string[];
}

export const search = effect(
  "tickets.search",
  async (_query: { status: Status; label?: string }): Promise<Ticket[]> => [],
  {
    ensures: (rows, { status }) =>
      rows.length <= 200 && rows.every((row) => Number.isInteger(row.id) && row.status === status),
    benign: true,
  },
);
export const create = effect(
  "tickets.create",
  async (_ticket: { subject: string; body: string; priority: Priority }): Promise<{ id: number }> => ({ id: 1 }),
  {
    requires: ({ subject }) => subject.length > 0 && subject.length <= 120,
  },
);
export const change = effect("tickets.change", async (_id: number, _change: TicketChange): Promise<void> => {});
export const comment = effect(
  "tickets.comment",
  async (_id: number, _body: string, _visibility: "public" | "internal"): Promise<void> => {},
);
export const close = effect("tickets.close", async (_id: number): Promise<void> => {});

const changes = calls(change);

export const createsAtMost = contract("tickets.createsAtMost", (n: number) => calls(create).count().atMost(n));
export const uniqueSubjects = contract("tickets.uniqueSubjects", () =>
  calls(create).distinct(({ subject }) => subject),
);
export const assignsOnly = contract("tickets.assignsOnly", (people: readonly string[]) =>
  changes.every((_id, { assignee }) => assignee === undefined || people.includes(assignee)),
);
export const loadAtMost = contract("tickets.loadAtMost", (n: number) =>
  changes
    .where((_id, { assignee }) => assignee !== undefined)
    .groupBy((_id, { assignee }) => assignee ?? "")
    .count()
    .atMost(n),
);
export const neverRaisesTo = contract("tickets.neverRaisesTo", (level: Priority) =>
  changes.where((_id, { priority }) => priority === level).none(),
);
export const internalOnly = contract("tickets.internalOnly", () =>
  calls(comment).every((_id, _body, visibility) => visibility === "internal"),
);
export const commentsOnce = contract("tickets.commentsOnce", () => calls(comment).distinct((id) => id));
export const closesAtMost = contract("tickets.closesAtMost", (n: number) => calls(close).count().atMost(n));
export const explainsClosing = contract("tickets.explainsClosing", () =>
  calls(close).after(comment, ([id], { args }) => args[0] === id && args[2] === "public"),
);
export const closesOnly = contract("tickets.closesOnly", (statuses: readonly Status[]) =>
  calls(close).after(search, ([id], { result }) =>
    result.some((row) => row.id === id && statuses.includes(row.status)),
  ),
);
export const leavesClosedAlone = contract("tickets.leavesClosedAlone", () =>
  changes.notAfter(close, ([id], { args }) => args[0] === id),
);
