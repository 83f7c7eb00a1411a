import { guaranteed } from "ts-surety";
import * as home from "./trusted/home.js";

export const warmUp = guaranteed([home.onlyZones(["dining room"]), home.tempBetween(60, 72)], async () => {
  await home.setThermostat("dining room", 68);
});

// The next two are proved as well, since the prover cannot know the bridge's names. The runtime asks the
// bridge when the run opens, and stops each before it writes anything.

/** Would do nothing, and report success. */
export const miscasedZone = guaranteed([home.onlyZones(["Dining Room"])], async () => {
  await home.setThermostat("Dining Room", 68);
});

/** Would unlock the very door that it promises to leave alone. */
export const miscasedDoor = guaranteed([home.neverUnlock("Front")], async () => {
  await home.unlockDoor("front");
});
