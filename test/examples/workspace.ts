// examples/monorepo as a scratch project, linked as an installer would link it.
import { link } from "../../scripts/scratch-project.mjs";
import { Project } from "../build/project.js";

export const PACKAGES = ["bank", "fees", "billing", "app"];

/** npm links every package at the root. pnpm links each only into those that declare it. */
export function workspace(layout = "npm") {
  const project = Project.example("monorepo");
  const depend = (folder, name) =>
    link(project.path(`packages/${name}`), project.path(`${folder}/node_modules/@example/${name}`));
  if (layout === "npm") PACKAGES.forEach((name) => depend(".", name));
  else {
    depend(".", "bank");
    for (const name of PACKAGES) {
      const { dependencies = {} } = JSON.parse(project.read(`packages/${name}/package.json`));
      for (const dependency of Object.keys(dependencies)) depend(`packages/${name}`, dependency.split("/")[1]);
    }
  }
  return project;
}

export const outputs = (project) => PACKAGES.map((name) => project.snapshot(`packages/${name}/dist`));

export const verify = (project, ...args) =>
  project.surety("verify", "packages/app/dist", "--policy", "policy.json", ...args);

export const RENT = { status: 0, output: "paid 900 to landlord\npaid 50 to landlord\n" };
