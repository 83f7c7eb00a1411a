// The trusted layer. The house is a file, so that a run's effects are there to see.
import fs from "node:fs";
import { calls, contract, effect } from "ts-surety";

interface House {
  rooms: Record<string, number>;
  messages: string[];
}

const FILE = new URL("../house.json", import.meta.url);
const load = (): House => JSON.parse(fs.readFileSync(FILE, "utf8")) as House;

function change(edit: (house: House) => void): void {
  const house = load();
  edit(house);
  fs.writeFileSync(FILE, `${JSON.stringify(house, null, 2)}\n`);
}

const room = { of: (name: string) => name, known: () => Object.keys(load().rooms) };

/** A room's setpoint, in degrees Fahrenheit. */
export const setpoint = effect("home.setpoint", async (name: string): Promise<number> => load().rooms[name]!, {
  benign: true,
  identifiers: { room },
});

export const setThermostat = effect(
  "home.setThermostat",
  async (name: string, tempF: number): Promise<void> => change((house) => (house.rooms[name] = tempF)),
  { identifiers: { room: { of: (name) => name, known: room.known } } },
);

/** Leaves a message for the household. */
export const announce = effect("home.announce", async (text: string): Promise<void> =>
  change((house) => house.messages.push(text)),
);

export const onlyRooms = contract(
  "home.onlyRooms",
  (names: readonly string[]) => calls(setThermostat).every((name) => names.includes(name)),
  { says: (names) => `Sets no thermostat outside the ${names.join(" and the ")}` },
);

export const tempBetween = contract(
  "home.tempBetween",
  (low: number, high: number) => calls(setThermostat).every((_name, tempF) => tempF >= low && tempF <= high),
  { says: (low, high) => `Keeps setpoints between ${low} and ${high} degrees` },
);

export const announcesAtMost = contract("home.announcesAtMost", (n: number) => calls(announce).count().atMost(n), {
  says: (n) => `Leaves at most ${n} message${n === 1 ? "" : "s"}`,
});
