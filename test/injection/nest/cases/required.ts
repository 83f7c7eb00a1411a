// Packages that are required, not imported.
import { createRequire } from "node:module";
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";

const require = createRequire(import.meta.url);
const validator = require("class-validator");
const { isEmail } = require("class-validator");
const { writeFileSync } = require("node:fs");
const { basename } = require("node:path");
const prettier = require("prettier");

// expect proved
export const effectFreePackage = guaranteed([email.only(["ann"])], async (to: string) => {
  if (validator.isEmail(to) && isEmail(to) && require("typeorm")) await email.sendEmail("ann", basename(to));
});

// expect unsupported
export const builtInThatActs = guaranteed([email.none()], () => writeFileSync("a", ""));

// expect unsupported
export const unlistedPackage = guaranteed([email.none()], () => prettier.format(""));

// expect unsupported
export const computedName = guaranteed([email.none()], (name: string) => require(name));
