import { writeFileSync } from "node:fs";

export const save = (): void => writeFileSync("saved.txt", "");
export const name = (): string => "ann";
