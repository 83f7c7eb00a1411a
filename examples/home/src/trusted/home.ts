// The trusted layer. `identifiers` turns the client's silent misses into errors, before a run's first effect.
import { calls, contract, effect } from "ts-surety";
import * as client from "./client.js";

export const setThermostat = effect(
  "home.setThermostat",
  async (zone: string, tempF: number): Promise<void> => client.set("zones", zone, tempF),
  {
    requires: (_zone, tempF) => tempF >= 40 && tempF <= 90,
    identifiers: { zone: { of: (zone) => zone, known: () => client.list("zones") } },
  },
);

export const unlockDoor = effect(
  "home.unlockDoor",
  async (door: string): Promise<void> => client.set("doors", door, false),
  {
    identifiers: { door: { of: (door) => door, known: () => client.list("doors") } },
  },
);

export const onlyZones = contract(
  "home.onlyZones",
  (zones: readonly string[]) => calls(setThermostat).every((zone) => zones.includes(zone)),
  { says: (zones) => `Sets no thermostat but ${zones.join(", ")}` },
);

export const tempBetween = contract(
  "home.tempBetween",
  (low: number, high: number) => calls(setThermostat).every((_zone, tempF) => tempF >= low && tempF <= high),
  { says: (low, high) => `Keeps setpoints between ${low} and ${high} degrees` },
);

export const neverUnlock = contract(
  "home.neverUnlock",
  (name: string) => calls(unlockDoor).every((door) => door !== name),
  { says: (name) => `Never unlocks the ${name} door` },
);
