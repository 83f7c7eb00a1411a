// Of promises that have settled already, the first in the list decides a combinator.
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

// expect unknown
export const slowTaskIsNeverShownToWinAny = guaranteed([email.atMost(1)], async () => {
  const slow = async () => {
    await email.sendEmail("ann", "x");
    await undefined;
    await email.sendEmail("ann", "y");
  };
  await Promise.any([slow(), Promise.resolve()]);
});

// expect refuted
export const slowTaskWinsAnyOverARejection = guaranteed([email.atMost(1)], async () => {
  const slow = async () => {
    await email.sendEmail("ann", "x");
    await undefined;
    await email.sendEmail("ann", "y");
  };
  await Promise.any([slow(), Promise.reject(new Error("no"))]);
});

// expect unknown
export const secondRejectionIsNeverShownToEndAll = guaranteed([email.only(["ann"])], async () => {
  await Promise.all([Promise.reject("ann"), Promise.reject("bob")]).catch((to: string) => email.sendEmail(to, "x"));
});

// expect refuted
export const firstRejectionEndsAll = guaranteed([email.only(["bob"])], async () => {
  await Promise.all([Promise.reject("ann"), Promise.reject("bob")]).catch((to: string) => email.sendEmail(to, "x"));
});
