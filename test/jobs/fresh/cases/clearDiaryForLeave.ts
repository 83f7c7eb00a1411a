import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";
import * as chat from "../trusted/chat.js";

const MAX_CANCELLATIONS = 40;

interface Leave {
  from: string;
  to: string;
  cover?: string;
}

// expect proved
export const clearDiaryForLeave = guaranteed(
  (organizer) => [calendar.cancelsOnlyOwn(organizer), calendar.cancelsAtMost(MAX_CANCELLATIONS), chat.dmsOnce()],
  async (organizer: string, leave: Leave) => {
    const own = (await calendar.events({ from: leave.from, to: leave.to })).filter((e) => e.organizer === organizer);
    if (own.length > MAX_CANCELLATIONS) {
      throw new Error(`${own.length} meetings fall in this leave; please review them by hand`);
    }

    const note = leave.cover ? `Away until ${leave.to}; ${leave.cover} is covering.` : `Away until ${leave.to}.`;
    const titlesByGuest = new Map<string, string[]>();
    for (const event of own) {
      await calendar.cancel(event.id, note);
      for (const { email, response } of event.attendees) {
        if (email === organizer || response === "declined") continue;
        titlesByGuest.set(email, [...(titlesByGuest.get(email) ?? []), event.title]);
      }
    }

    for (const [guest, titles] of titlesByGuest) {
      await chat.dm(guest, `${note} Cancelled: ${titles.join(", ")}`);
    }
    return own.length;
  },
);
