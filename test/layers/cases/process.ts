// Commands, leading arguments and folders.
import { guaranteed } from "ts-surety";
import * as child from "ts-surety/layers/process";

// expect proved
export const anyFileAfterTheDashes = guaranteed(
  [child.onlyStartingWith([["git", "log", "--"]]), child.onlyIn("/repo"), child.atMost(1)],
  async (file: string) => {
    await child.run("git", ["log", "--", file], "/repo");
  },
);

// expect refuted
export const anyArgumentBeforeThem = guaranteed(
  [child.onlyStartingWith([["git", "log", "--"]])],
  async (flag: string) => {
    await child.run("git", [flag, "log", "--"], "/repo");
  },
);

// expect refuted
export const aShell = guaranteed([child.onlyCommands(["git"])], async () => {
  await child.run("sh", ["-c", "git log"], "/repo");
});

// expect refuted requires
export const aRelativeCommand = guaranteed([child.atMost(1)], async () => {
  await child.run("./git", [], "/repo");
});

// expect refuted
export const longerFolder = guaranteed([child.onlyIn("/repo")], async () => {
  await child.run("git", [], "/repo-evil");
});

// expect refuted requires
export const dotDot = guaranteed([child.onlyIn("/repo")], async () => {
  await child.run("git", [], "/repo/..");
});

// expect unsupported
export const changesPath = guaranteed([child.atMost(1)], async () => {
  child.configure({ env: { PATH: "/repo" } });
  await child.run("git", [], "/repo");
});
