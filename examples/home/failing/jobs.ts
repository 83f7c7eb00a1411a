import { guaranteed } from "ts-surety";
import * as home from "../src/trusted/home.js";

// Clamping looks safe, but NaN passes through Math.min and Math.max.
// expect refuted home.tempBetween
export const warmTo = guaranteed([home.onlyZones(["dining room"]), home.tempBetween(60, 72)], async (tempF: number) => {
  await home.setThermostat("dining room", Math.min(72, Math.max(60, tempF)));
});
