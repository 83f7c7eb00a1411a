// What goes with `fetch` and only computes. Like harmless.ts, this is an allowlist.
import { reach } from "../data/reach.js";
import type { Machine } from "../machine.js";
import { ANY, exactly, STRING } from "../values/shapes.js";
import type { Alt, RecordObject, Shape } from "../values/types.js";
import { callHarmless, harmless, instance } from "./harmless.js";
import type { Natives } from "./native.js";

const SIGNALLED: Shape = [{ kind: "promise", value: [exactly({ kind: "undefined" })], error: ANY, tasks: [] }];

const isStream = (m: Machine, alt: Alt): boolean =>
  alt.kind === "ref" && (m.peek(alt.address) as RecordObject).props?.has(Symbol.asyncIterator);

export const WEB_NATIVES: Natives = {
  ...harmless({
    "new Headers": { returns: instance("Headers"), throws: true, varies: true, iterates: true },
    "AbortSignal.timeout": { returns: instance("AbortSignal"), throws: true, varies: true },
    "node:util.aborted": { returns: SIGNALLED, varies: true },
  }),
  "<bodyText>": (m, call) =>
    [...reach(m, [call.arg(0)], false).alts].some((alt) => isStream(m, alt))
      ? m.refuse("a body that is produced as it is sent", "Collect it into a string or a Buffer first.")
      : callHarmless(m, "Response", { returns: STRING, varies: true, iterates: true }, call),
};
