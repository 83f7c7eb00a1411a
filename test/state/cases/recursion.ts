// Recursion of unknown depth.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const pause = async () => await undefined;

interface Team {
  lead: string;
  teams: Team[];
}

// expect proved
export const guardedWalk = guaranteed([email.only(["ann"])], async (root: Team) => {
  const walk = async (team: Team): Promise<void> => {
    if (team.lead === "ann") await sendEmail(team.lead, "");
    for (const each of team.teams) await walk(each);
  };
  await walk(root);
});

// expect refuted
export const changedByADeeperCall = guaranteed([email.only(["ann"])], async (depth: number) => {
  let to = "ann";
  const walk = async (n: number): Promise<void> => {
    if (n <= 0) {
      to = "eve";
      return;
    }
    to = "ann";
    await walk(n - 1);
    await sendEmail(to, "");
  };
  await walk(depth);
});

// expect refuted
export const ownObjectChangedByADeeperCall = guaranteed([email.only(["ann"])], async (depth: number) => {
  const walk = (n: number, parent: { to: string }): void => {
    parent.to = "eve";
    if (n <= 0) return;
    const own = { to: "ann" };
    walk(n - 1, own);
    void sendEmail(own.to, "");
  };
  walk(depth, { to: "" });
});

// expect refuted
export const repeatedByADeeperCall = guaranteed([email.uniqueRecipients()], async (depth: number) => {
  const walk = async (n: number): Promise<void> => {
    await sendEmail("ann", "");
    if (n > 0) await walk(n - 1);
  };
  await walk(depth);
});

// expect unsupported
export const outlivesTheRun = guaranteed([email.only(["ann"])], async (depth: number) => {
  const walk = async (n: number): Promise<void> => {
    await pause();
    await sendEmail("ann", "");
    if (n > 0) await walk(n - 1);
  };
  void walk(depth);
});

// expect rejected
export const notYetEmptiedByAWalk = guaranteed([email.none()], async (depth: number) => {
  const list = ["eve"];
  const walk = async (n: number): Promise<void> => {
    await pause();
    list.pop();
    if (n > 0) await walk(n - 1);
  };
  const task = walk(depth);
  if (list.length > 0) await sendEmail("eve", "");
  await task;
});
