// A claim sees a copy of each call's arguments, so two calls never share an object.
import { guaranteed } from "ts-surety";
import * as lists from "../trusted/lists.js";

// expect proved
export const sharesANumber = guaranteed([lists.sameLength()], async (names: string[]) => {
  await lists.check(names);
  await lists.publish(names);
});

// expect rejected
export const sharesAnObject = guaranteed([lists.sameList()], async (names: string[]) => {
  await lists.check(names);
  await lists.publish(names);
});
