// Which values may be the same one: objects from different rounds, and symbols from outside the run.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

// expect proved
export const clonesKeepTheirContents = guaranteed([email.only(["ann"])], async (rows: { to: string }[]) => {
  const clones = rows.filter((row) => row.to === "ann").map((row) => structuredClone(row));
  for (const { to } of clones) await sendEmail(to, "hi");
});

// expect rejected
export const clonesDiffer = guaranteed([email.none()], async (all: string[], row: { to: string }) => {
  const clones = all.map(() => structuredClone(row));
  if (clones.length > 1 && clones[0] !== clones[1]) await sendEmail("ann", "hi");
});

// expect rejected
export const cloneIsNewToASet = guaranteed([email.none()], async (all: string[], row: { to: string }) => {
  const seen = new Set<object>();
  for (let i = 0; i < all.length; i++) {
    const clone = structuredClone(row);
    if (i > 0 && !seen.has(clone)) await sendEmail("ann", "hi");
    seen.add(clone);
  }
});

// expect proved
export const splitsKeepTheirContents = guaranteed([email.only(["ann"])], async (lines: string[]) => {
  const rows = lines.map((line) => line.split(",")).filter((row) => row[0] === "ann");
  for (const row of rows) await sendEmail(row[0], "hi");
});

// expect rejected
export const splitsDiffer = guaranteed([email.none()], async (all: string[], line: string) => {
  const rows = all.map(() => line.split(","));
  if (rows.length > 1 && rows[0] !== rows[1]) await sendEmail("ann", "hi");
});

const kept: string[][] = [];

// expect proved
export const batchIsReplaced = guaranteed([email.only(["ann"])], async (all: string[]) => {
  let batch = ["ann"];
  for (const _ of all) {
    if (batch[0] !== "ann") await sendEmail("eve", "hi");
    batch = ["ann"];
  }
});

// expect rejected
export const batchEscapes = guaranteed([email.only(["ann"])], async (all: string[]) => {
  let batch = ["ann"];
  for (const to of all) {
    if (batch[0] !== "ann") await sendEmail("eve", "hi");
    if (to === "bob") kept.push((batch = ["bob"]));
    else batch = ["ann"];
  }
});

const STOP = Symbol("stop");
let mode: unknown = "go";
export const halt = () => (mode = STOP);

// expect rejected
export const argumentMayBeASymbol = guaranteed([email.none()], async (given: unknown) => {
  if (typeof given === "symbol") await sendEmail("ann", "hi");
});

// expect rejected
export const outsideStateIsASymbol = guaranteed([email.none()], async () => {
  if (typeof mode === "symbol") await sendEmail("ann", "hi");
});

// expect rejected
export const outsideStateIsTheSentinel = guaranteed([email.none()], async () => {
  if (mode === STOP) await sendEmail("ann", "hi");
});

let chosenKey: unknown = "a";
export function chooseTheIterator(): void {
  chosenKey = Symbol.iterator;
}

// expect unsupported
export const unknownKeyMayBeASymbol = guaranteed([email.none()], async () => {
  const table: Record<PropertyKey, number> = Object.create(null);
  table[Symbol.iterator] = 7;
  if (table[chosenKey as symbol] === 7) await sendEmail("bob", "hi");
});

// expect proved
export const unknownKeyIsAString = guaranteed([email.none()], async () => {
  const table: Record<PropertyKey, number> = Object.create(null);
  table[Symbol.iterator] = 7;
  const key = chosenKey;
  if (typeof key === "string" && table[key] === 7) await sendEmail("bob", "hi");
});
