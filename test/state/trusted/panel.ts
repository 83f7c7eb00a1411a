// An effect that changes a variable of its layer, and one that makes any number of writes in one call.
import { contract, effect, state } from "ts-surety";

export interface Flip {
  name: string;
  on: boolean;
}

const switches = state<boolean>("panel.switches", false);

export let selected = "ann";

export const select = effect("panel.select", (name: string): void => void (selected = name));
export const flip = effect("panel.flip", (_flips: Flip[]): void => {}, {
  sets: (flips) => flips.map(({ name, on }) => switches.set(name, on)),
});

export const allOff = contract("panel.allOff", () => switches.onReturn((on) => !on));
