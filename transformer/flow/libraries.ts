// What each modelled library may do with what it is given. A model says too little of where data goes to be read here.
//
// Sound because a library that is not listed is taken to keep, change and log everything.
import { memoised } from "../memoised.js";
import type { Foreign } from "./cells.js";

const LOGGER: Foreign = { logs: true, keepsNothing: true, changesNoArgument: true };
const STATELESS: Foreign = { keepsNothing: true, changesNoArgument: true };
/** Its functions keep nothing themselves, but what they give may. */
const TOOLS: Foreign = { ...STATELESS, makes: { changesNoArgument: true, isLibrary: true } };

/** By the package, then the name of the export. The first that matches counts. */
const LIBRARIES: [RegExp, Foreign][] = [
  [/^(?:pino|winston) |^@nestjs\/common \w*Logger$/, LOGGER],
  [
    /^(?:zod|valibot|dayjs|date-fns|decimal\.js|uuid|neverthrow|ts-pattern|p-map|p-retry|stripe|@prisma\/client) /,
    STATELESS,
  ],
  [/^@nestjs\/common \w*Exception$/, STATELESS],
  [/^p-limit /, TOOLS],
  [
    /^(?:lodash|lodash-es|es-toolkit) (?:module|default|merge\w*|assign\w*|extend\w*|defaults\w*|set\w*|unset|update\w*|pull\w*|remove|fill|reverse)$/,
    {},
  ],
  [/^(?:lodash|lodash-es|es-toolkit) /, TOOLS],
];

const asLibrary = memoised((traits: Foreign): Foreign => ({ ...traits, isLibrary: true }));

/** `model` is such as "the model of zod 4.1.0". One that a project brings has more after its version. */
export function traitsOf(model: string, name: string): Foreign {
  const [, bundled = ""] = /^the model of (\S+) \S+$/.exec(model) ?? [];
  const [, traits = { logs: true }] = LIBRARIES.find(([pattern]) => pattern.test(`${bundled} ${name}`)) ?? [];
  return asLibrary(traits);
}

export const PURE = asLibrary(TOOLS);
