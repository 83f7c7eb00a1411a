// Prints by how many bytes the heap grows over a million calls in one run. Needs --expose-gc.
import { guarded } from "./guarded.mjs";

const entry = guarded(
  async () => {},
  async (pay) => {
    const heapAfter = async (count) => {
      for (let n = 0; n < count; n++) await pay(`user${n}@corp.example`, n);
      globalThis.gc();
      return process.memoryUsage().heapUsed;
    };
    const before = await heapAfter(1e4);
    return (await heapAfter(1e6)) - before;
  },
);
console.log(await entry());
