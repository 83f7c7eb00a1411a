// Every kind of claim, by what its method is called on and by the method's name.
import { need } from "../../evaluate/effects/builders.js";
import type { ClaimCall, Subject } from "../../evaluate/effects/claims.js";
import { UNDEFINED } from "../../evaluate/values/value.js";
import type { Claim, Kind } from "../claim.js";
import { acrossRuns } from "./across-runs.js";
import { after } from "./after.js";
import { afterLatest } from "./after-latest.js";
import { distinct } from "./distinct.js";
import { every } from "./every.js";
import { independentOf, notDerivedFrom } from "./flows.js";
import { followedBy } from "./followed-by.js";
import { none } from "./none.js";
import { notAfter } from "./not-after.js";
import { sharesValue } from "./shares-value.js";
import { some } from "./some.js";
import { onExit, onReturn } from "./state.js";
import { atLeast, atMost } from "./totals.js";

const KINDS: { [S in Subject["is"]]: Record<string, Kind<S>> } = {
  calls: { after, afterLatest, distinct, every, independentOf, none, notDerivedFrom, notAfter, sharesValue, some },
  total: { atLeast, atMost },
  sink: { independentOf, notDerivedFrom },
  results: { followedBy },
  claim: { acrossRuns },
  state: { onExit, onReturn },
};

export function claimOf({ subject, method, args }: ClaimCall): Claim {
  const kinds = KINDS[subject.is] as Record<string, Kind<Subject["is"]>>;
  const kind = need(Object.hasOwn(kinds, method) ? kinds[method] : undefined, "to be a method of what it is called on");
  const [first = UNDEFINED, second = UNDEFINED, third = UNDEFINED] = args;
  return kind(subject, first, second, third);
}
