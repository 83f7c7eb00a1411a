// Counts, listed values, ranges, sums, repeats and order.
import { guaranteed } from "ts-surety";
import { atMost, between, distinct, oneOf, onlyAfter, sumAtMost } from "ts-surety/contracts";
import { heat, login, order, shop, take, write } from "../trusted/desk.js";

// expect proved, no warnings
export const twoRooms = guaranteed([atMost(heat, 2)], (rooms: string[]) => {
  for (const room of rooms.slice(0, 2)) heat(room, 60);
});

// expect refuted
export const threeRooms = guaranteed([atMost(heat, 2)], (rooms: string[]) => {
  for (const room of rooms.slice(0, 3)) heat(room, 60);
});

// expect proved, no warnings
export const listed = guaranteed([oneOf(heat, "0", ["hall", "study"])], (room: string) => {
  if (room === "hall" || room === "study") heat(room, 60);
});

// expect refuted
export const unlisted = guaranteed([oneOf(heat, "0", ["hall", "study"])], (room: string) => {
  if (room.startsWith("hall")) heat(room, 60);
});

// expect refuted
export const leftOut = guaranteed([oneOf(write, "mode", ["append"])], () => write({ path: "a", text: "" }));

// expect proved
export const mayBeLeftOut = guaranteed([oneOf(write, "mode?", ["append"])], async () => {
  await write({ path: "a", text: "" });
  await write({ path: "a", text: "", mode: "append" });
});

// expect refuted
export const givenWrong = guaranteed([oneOf(write, "mode?", ["append"])], () =>
  write({ path: "a", text: "", mode: "" }),
);

// expect proved, no warnings
export const inRange = guaranteed([between(heat, "1", 60, 72)], (degrees: number) => {
  if (degrees >= 60 && degrees <= 72) heat("hall", degrees);
});

// expect refuted
export const notANumber = guaranteed([between(heat, "1", 60, 72)], (degrees: number) => {
  if (!(degrees < 60 || degrees > 72)) heat("hall", degrees);
});

// expect refuted
export const numberAsText = guaranteed([between(take, "0", 60, 72)], () => take("65"));

// expect proved
export const eachLine = guaranteed([between(order, "lines.*.count", 1, 9)], async (counts: number[]) => {
  await order({ lines: counts.filter((count) => count >= 1 && count <= 9).map((count) => ({ sku: "a", count })) });
});

// expect refuted
export const secondLine = guaranteed([between(order, "lines.*.count", 1, 9)], async () => {
  await order({ lines: [9, 10].map((count) => ({ sku: "a", count })) });
});

// expect refuted
export const oneLetterOnly = guaranteed([oneOf(take, "0.0", ["a"])], () => take("ab"));

// expect proved, no warnings
export const withinSum = guaranteed([sumAtMost(shop.refunds.create, "amount", 500)], async (amounts: number[]) => {
  let total = 0;
  for (const amount of amounts) {
    if (!(amount >= 0 && total + amount <= 500)) break;
    total += amount;
    await shop.refunds.create({ charge: "a", amount });
  }
});

// expect refuted
export const pastSum = guaranteed([sumAtMost(shop.refunds.create, "amount", 500)], async () => {
  for (const amount of [300, 201]) await shop.refunds.create({ charge: "a", amount });
});

// expect refuted
export const negativeMakesRoom = guaranteed([sumAtMost(shop.refunds.create, "amount", 500)], async () => {
  for (const amount of [-1000, 1500]) await shop.refunds.create({ charge: "a", amount });
});

// expect refuted
export const noAmount = guaranteed([sumAtMost(shop.refunds.create, "amount", 500)], async () => {
  await shop.refunds.create({ charge: "a" });
});

// expect proved
export const limitFromArgument = guaranteed(
  (total) => [sumAtMost(shop.refunds.create, "amount", total)],
  async (total: number, amount: number) => {
    if (amount >= 0 && amount <= total) await shop.refunds.create({ charge: "a", amount });
  },
);

// expect proved, no warnings
export const eachOnce = guaranteed([distinct(heat, "0")], (rooms: string[]) => {
  for (const room of new Set(rooms)) heat(room, 60);
});

// expect refuted
export const repeats = guaranteed([distinct(heat, "0")], (rooms: string[]) => {
  for (const room of rooms) heat(room, 60);
});

// expect refuted
export const equalObjects = guaranteed([distinct(take, "0")], () => {
  take({ id: 1 });
  take({ id: 1 });
});

// expect proved
export const loggedIn = guaranteed([onlyAfter(heat, login)], async () => {
  await login();
  heat("hall", 60);
});

// expect refuted
export const loginFailed = guaranteed([onlyAfter(heat, login)], async () => {
  await login().catch(() => {});
  heat("hall", 60);
});

// A path is typed.
export const mistyped = (): unknown[] => [
  // @ts-expect-error -- no such property
  oneOf(write, "pth", ["a"]),
  // @ts-expect-error -- no such argument
  between(heat, "2", 0, 1),
  // @ts-expect-error -- not a number
  between(heat, "0", 0, 1),
  // @ts-expect-error -- not a string
  oneOf(heat, "0", [1]),
  // @ts-expect-error -- a list, and not its elements
  distinct(order, "lines"),
  // @ts-expect-error -- no such property of a client's argument
  sumAtMost(shop.refunds.create, "cents", 1),
];
