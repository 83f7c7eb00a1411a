// Dead code is no excuse, and code that the entry has no way to is no obstacle.
import { readFileSync, writeFileSync } from "node:fs";
import { guarantee, guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import * as disk from "./support/disk.js";

const DEBUG = false;

// expect unsupported
export const constantCondition = guaranteed([email.none()], () => {
  if (DEBUG) writeFileSync("debug.txt", "");
});

// expect unsupported
export const impossibleCondition = guaranteed([email.none()], (count: number) => {
  if (count > 1 && count < 0) disk.save();
});

// expect unsupported
export const environmentInDeadCode = guaranteed([email.none()], () => DEBUG && process.env.KEY);

// expect proved
export const otherExportActs = guaranteed([email.only(["ann"])], () => email.sendEmail(disk.name(), ""));

class Store {
  load() {
    return readFileSync("store.txt", "utf8");
  }
  owner() {
    return "ann";
  }
}
class Memory extends Store {
  override load() {
    return "";
  }
}

// expect proved
export const otherMethodActs = guaranteed([email.only(["ann"])], async (rows: string[][], i: number) => {
  const stores = [new Store()].map((store) => ({ store }));
  for (const { store } of stores) await email.sendEmail(store.owner(), `${rows[i]?.[i]}`.replace("a", rows[i]![i]!));
});

// expect proved
export const actingMethodIsOverridden = guaranteed([email.none()], () => new Memory().load());

const motto = readFileSync("motto.txt", "utf8");

// expect proved
export const moduleActedAsItLoaded = guaranteed([email.only(["ann"])], () => email.sendEmail("ann", motto));

const makers = { plain: () => (text: string) => text, loud: () => (text: string) => `${text}!` };

// expect proved
export const tableOfFactories = guaranteed([email.none()], (kind: "plain" | "loud") => makers[kind]()("a"));

export class Reports {
  constructor(
    private readonly store: Store,
    private readonly network: typeof fetch,
  ) {}

  // expect proved
  @guarantee(email.only(["ann"]))
  async otherDependencyActs(lines: string[]) {
    await Promise.all(lines.map((line) => email.sendEmail(this.store.owner(), line)));
  }

  // expect unsupported
  @guarantee(email.none())
  async dependencyInDeadCode() {
    if (DEBUG) await this.network("a");
  }
}

// expect unsupported
export const inAnElse = guaranteed([email.none()], () => {
  if (Math.abs(1) > 0) return;
  else writeFileSync("debug.txt", "");
});
