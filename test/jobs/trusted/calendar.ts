// Shared calendars. Times are ISO 8601.
import { calls, contract, effect } from "ts-surety";

export interface Attendee {
  email: string;
  response: "accepted" | "declined" | "tentative" | "none";
  optional?: boolean;
}

export interface CalendarEvent {
  id: string;
  title: string;
  start: string;
  minutes: number;
  organizer: string;
  attendees: Attendee[];
  location?: { kind: "room"; room: string } | { kind: "video"; url: string };
  seriesId?: string;
}

export interface Draft {
  title: string;
  start: string;
  minutes: number;
  invitees: string[];
  room?: string;
}

export const events = effect(
  "calendar.events",
  async (_range: { from: string; to: string }): Promise<CalendarEvent[]> => [],
  {
    ensures: (rows) => rows.every((row) => Number.isInteger(row.minutes) && row.minutes > 0),
    benign: true,
  },
);
export const isFree = effect("calendar.isFree", async (_who: string, _start: string): Promise<boolean> => true, {
  benign: true,
});
export const book = effect("calendar.book", async (_draft: Draft): Promise<{ id: string }> => ({ id: "" }), {
  requires: ({ minutes }) => minutes >= 5 && minutes <= 480,
});
export const cancel = effect("calendar.cancel", async (_id: string, _note?: string): Promise<void> => {});

const bookings = calls(book);

export const booksAtMost = contract("calendar.booksAtMost", (n: number) => bookings.count().atMost(n));
export const minutesAtMost = contract("calendar.minutesAtMost", (n: number) =>
  bookings.sum(({ minutes }) => minutes).atMost(n),
);
export const inviteesAtMost = contract("calendar.inviteesAtMost", (n: number) =>
  bookings.every(({ invitees }) => invitees.length <= n),
);
export const invitesOnly = contract("calendar.invitesOnly", (domain: string) =>
  bookings.flatMap(({ invitees }) => invitees).every((email) => email.endsWith(`@${domain}`)),
);
export const roomWasFree = contract("calendar.roomWasFree", () =>
  bookings
    .where(({ room }) => room !== undefined)
    .after(isFree, ([{ room, start }], { args, result }) => result && args[0] === room && args[1] === start),
);
export const cancelsAtMost = contract("calendar.cancelsAtMost", (n: number) => calls(cancel).count().atMost(n));
export const cancelsOnlyOwn = contract("calendar.cancelsOnlyOwn", (organizer: string) =>
  calls(cancel).after(events, ([id], { result }) => result.some((row) => row.id === id && row.organizer === organizer)),
);
export const booksBeforeCancelling = contract("calendar.booksBeforeCancelling", () => calls(cancel).after(book));
