import { guaranteed } from "ts-surety";
import * as home from "../trusted/home.js";

export const main = guaranteed([home.onlyRooms(["dining room", "study"]), home.tempBetween(60, 72)], async () => {
  const warmed: string[] = [];
  for (const room of ["dining room", "study"]) {
    const target = (await home.setpoint(room)) + 6;
    if (!(target >= 60 && target <= 72)) continue;
    await home.setThermostat(room, target);
    warmed.push(room);
  }
  await home.announce(`Warming up: ${warmed.join(", ")}`);
  return warmed;
});
