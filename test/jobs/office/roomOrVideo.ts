import { guaranteed } from "ts-surety";
import * as calendar from "../trusted/calendar.js";

const CAPACITY = new Map([
  ["Nook", 4],
  ["Studio", 10],
  ["Hall", 40],
]);

type Meeting = Omit<calendar.Draft, "room" | "minutes"> & { length: "short" | "long" };

// expect proved
export const roomOrVideo = guaranteed(
  [calendar.roomWasFree(), calendar.minutesAtMost(50)],
  async ({ title, start, invitees, length }: Meeting) => {
    const rooms = [...CAPACITY].filter(([, seats]) => seats >= invitees.length).map(([name]) => name);
    const free = await Promise.all(rooms.map((name) => calendar.isFree(name, start)));
    const room = rooms.find((_, i) => free[i]);

    const { id } = await calendar.book({
      title: room ? title : `${title} (video)`,
      start,
      invitees,
      minutes: length === "short" ? 25 : 50,
      ...(room && { room }),
    });
    return { id, room };
  },
);
