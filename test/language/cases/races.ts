// Of promises that have settled already, the first in the list wins a race.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";

// expect refuted
export const firstWins = guaranteed([email.only(["bob"])], async () => {
  await email.sendEmail(await Promise.race([Promise.resolve("ann"), Promise.resolve("bob")]), "x");
});

// expect unknown
export const secondIsNeverShownToWin = guaranteed([email.only(["ann"])], async () => {
  await email.sendEmail(await Promise.race([Promise.resolve("ann"), Promise.resolve("bob")]), "x");
});

// expect proved
export const eitherIsAllowed = guaranteed([email.only(["ann", "bob"])], async () => {
  await email.sendEmail(await Promise.race([Promise.resolve("ann"), Promise.resolve("bob")]), "x");
});
