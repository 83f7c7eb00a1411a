// What each modelled library may do with what it is given. A model says too little of where data goes to be read here.
//
// Sound because a library that is not listed is taken to keep, change and log everything.
import type { Foreign } from "./cells.js";

const LOGGER: Foreign = { logs: true, changesNoArgument: true };
const STATELESS: Foreign = { keepsNothing: true, changesNoArgument: true };

/** By the package, then the name of the export. The first that matches counts. */
const LIBRARIES: [RegExp, Foreign][] = [
  [/^(?:pino|winston) |^@nestjs\/common \w*Logger$/, LOGGER],
  [/^(?:zod|valibot|dayjs|date-fns|decimal\.js|uuid|neverthrow|ts-pattern|p-map|p-retry|stripe|@prisma\/client) /, STATELESS],
  [/^@nestjs\/common \w*Exception$/, STATELESS],
  [/^p-limit /, { changesNoArgument: true }],
  [/^(?:lodash|lodash-es|es-toolkit) (?:module|default|merge\w*|assign\w*|defaults\w*|set\w*|unset|update\w*|pull\w*|remove|fill|reverse)$/, {}],
  [/^(?:lodash|lodash-es|es-toolkit) /, { changesNoArgument: true }],
];

/** `model` is such as "the model of zod 4.1.0". One that a project brings has more after its version. */
export function traitsOf(model: string, name: string): Foreign {
  const [, bundled = ""] = /^the model of (\S+) \S+$/.exec(model) ?? [];
  const [, traits = { logs: true }] = LIBRARIES.find(([pattern]) => pattern.test(`${bundled} ${name}`)) ?? [];
  return { ...traits, isLibrary: true };
}

export const PURE: Foreign = { ...STATELESS, isLibrary: true };
