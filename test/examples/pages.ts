// The README and docs/, for tests that run what they show.
import fs from "node:fs";
import { ROOT } from "../build/project.js";

export const read = (file) => fs.readFileSync(`${ROOT}/${file}`, "utf8");
export const blocks = (file, language) =>
  [...read(file).matchAll(/^```(\w*)\n([^]*?)^```$/gm)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);
