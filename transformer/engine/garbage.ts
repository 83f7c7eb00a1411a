// V8's heap may triple between full collections, so a large index would outlast its use, beside the checker's types.
import v8 from "node:v8";
import vm from "node:vm";
import { attempt } from "../attempt.js";

/** Less than this is not worth the pause. */
const WORTH_BYTES = 256 * 2 ** 20;

const used = (): number => v8.getHeapStatistics().used_heap_size;

/** The function that it gives collects garbage, if the heap has grown much by then. */
export function collectorFromNow(): () => void {
  const before = used();
  return () => {
    if (used() - before > WORTH_BYTES) attempt(() => (globalThis.gc ?? hiddenCollector())());
  };
}

/** Only a context that is made under the flag has the function. The host's own never sees it. */
function hiddenCollector(): () => void {
  v8.setFlagsFromString("--expose-gc");
  try {
    return vm.runInNewContext("gc") as () => void;
  } finally {
    v8.setFlagsFromString("--no-expose-gc");
  }
}
