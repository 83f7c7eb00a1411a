// Each element is mapped at some later time, or never once the whole has failed. Any of the calls may overlap.
import { either, mayThrow, standsFor, unmodelled, waitForever } from "ts-surety/model";

standsFor({ "p-map": ">=4 <8" });

type Mapper = (item: unknown, index: number) => unknown;
type Options = { concurrency?: number; stopOnError?: boolean; signal?: unknown };

class Marker {}

export const pMapSkip = new Marker();

const sizeOf = (input: Iterable<unknown>): unknown =>
  Array.isArray(input) ? input.length : (input as Set<unknown>).size;

/** The package takes elements as it goes, so it would see a change that this copy does not. */
function start(input: Iterable<unknown>, mapper: Mapper): Promise<unknown>[] {
  if (!(Array.isArray(input) || input instanceof Set || input instanceof Map))
    unmodelled("p-map over anything but an array, a Set or a Map", mapper);
  const size = sizeOf(input);
  return [...input].map(async (item, index) => {
    const element = await item;
    if (either()) return waitForever();
    try {
      if (Array.isArray(input) && !Object.is(input[index], item)) changed(mapper);
      return await mapper(element, index);
    } finally {
      if (sizeOf(input) !== size) changed(mapper);
    }
  });
}

function changed(mapper: Mapper): void {
  unmodelled("a collection that changes while p-map goes through it", mapper);
}

export default async function pMap(input: Iterable<unknown>, mapper: Mapper, options?: Options): Promise<unknown[]> {
  const { stopOnError = true, signal } = { ...options };
  // The options are checked.
  mayThrow();
  const tasks = start(input, mapper);
  if (signal && either()) await Promise.race([...tasks, Promise.resolve().then(mayThrow)]);
  if (!stopOnError) {
    const failures = (await Promise.allSettled(tasks)).filter((outcome) => outcome.status === "rejected");
    if (failures.length > 0) {
      // Older versions have an error class of their own.
      mayThrow();
      throw new AggregateError(failures.map(({ reason }) => reason));
    }
  }
  const results = await Promise.all(tasks);
  return results.some((result) => result === pMapSkip) ? results.filter((result) => result !== pMapSkip) : results;
}
