// What `surety init` writes.

export const LAYER = `// A trusted layer: the code to audit. The prover believes what it says, and never reads an effect's body.
import { calls, contract, effect } from "ts-surety";

export const send = effect("notices.send", (text: string): void => console.log(text));

export const atMost = contract("notices.atMost", (limit: number) => calls(send).count().atMost(limit), {
  says: (limit) => \`Sends at most \${limit} notices\`,
});
`;

export const ENTRY = `import { guaranteed } from "ts-surety";
import * as notices from "./trusted/notices.js";

// Proved for every list of names. Change the 3 in the loop to 4, and the build fails.
export const greet = guaranteed([notices.atMost(3)], (names: string[]) => {
  for (const name of names.slice(0, 3)) notices.send(\`Hello, \${name}\`);
});

greet(["world"]);
`;

export function newConfig(hasNodeTypes: boolean): string {
  return `{
  "compilerOptions": {
    "target": "es2023",
    "module": "nodenext",
    "types": [${hasNodeTypes ? '"node"' : ""}],
    "strict": true,
    "skipLibCheck": true,
    "rootDir": "src",
    "outDir": "out"
  },
  "include": ["src"]
}
`;
}

export const NEST_WEBPACK = `const surety = require("ts-surety/webpack");

module.exports = (options) => ({ ...options, plugins: [surety(), ...options.plugins] });
`;
