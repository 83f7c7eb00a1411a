// Code that a modelled library runs or hands on, though no copy of the object would have it.
import { appendFileSync } from "node:fs";
import _ from "lodash";
import { ResultAsync } from "neverthrow";
import pRetry from "p-retry";
import pino from "pino";
import { guaranteed, onlyEffects } from "ts-surety";
import { users } from "../trusted/directory.js";

const log = pino();

class Lazy extends Error {
  get code(): void {
    return appendFileSync("unseen", "");
  }
}
class Quiet extends Error {
  get code(): number {
    return 1;
  }
}

// expect unsupported
export const inheritedGetter = guaranteed([onlyEffects()], () => log.info(new Lazy()));
// expect proved
export const quietGetter = guaranteed([onlyEffects()], () => log.info(new Quiet()));

type Failure = Error & { retry(): void; response: { text(): string } };
const attempt = () => ResultAsync.fromPromise(users(), (error) => error as Failure);

// expect unsupported
export const methodInAMapper = guaranteed([onlyEffects(users)], async () => {
  await attempt().mapErr((error) => error.retry());
});
// expect unsupported
export const methodOfAResult = guaranteed([onlyEffects(users)], async () => {
  const result = await attempt();
  if (result.isErr()) result.error.response.text();
});
// expect proved
export const fieldOfAResult = guaranteed([onlyEffects(users)], async () => {
  const result = await attempt();
  return result.isErr() ? result.error.message.trim() : "";
});
// expect unsupported
export const methodInAHook = guaranteed([onlyEffects(users)], async () => {
  await pRetry(() => users(), { onFailedAttempt: ({ error }) => (error as Failure).retry() });
});
// expect proved
export const fieldInAHook = guaranteed([onlyEffects(users)], async () => {
  await pRetry(() => users(), { onFailedAttempt: ({ error }) => log.info(error.message.trim()) });
});

class Region {
  get name(): string {
    appendFileSync("unseen", "");
    return "eu";
  }
}
const loadRegion = _.once(() => new Region());
const loadZone = _.once(() => ({ name: "eu" }));
class Site {
  #region: Region;
  #zone: { name: string };
  constructor() {
    this.#region = loadRegion();
    this.#zone = loadZone();
  }
  region(): string {
    return this.#region.name;
  }
  zone(): string {
    return this.#zone.name;
  }
}
const site = new Site();

// expect unsupported
export const getterThatALibraryKept = guaranteed([onlyEffects()], () => site.region());
// expect proved
export const dataThatALibraryKept = guaranteed([onlyEffects()], () => site.zone());
