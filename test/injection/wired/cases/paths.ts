// Where a service finds its files.
import path from "node:path";
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";

// expect proved
export const templates = guaranteed([email.only(["ann"])], async () => {
  await email.sendEmail("ann", path.join(__dirname, `${__filename}.hbs`));
});

// expect rejected
export const foldersAreArbitrary = guaranteed([email.none()], async () => {
  if (__dirname !== __filename) await email.sendEmail("ann", "");
});

// expect unsupported
export const changingFolder = guaranteed([email.none()], () => process.chdir(__dirname));
