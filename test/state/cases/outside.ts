// State from outside the run, and the state of the world.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";
import * as panel from "../trusted/panel.js";

const pause = async () => await undefined;

let recipient = "ann";
export const redirect = (to: string) => (recipient = to);

// expect proved
export const checkedAndUsed = guaranteed([email.only(["ann"])], async () => {
  if (recipient === "ann") await sendEmail(recipient, "");
});

// expect rejected
export const checkedBeforeAnAwait = guaranteed([email.only(["ann"])], async () => {
  if (recipient !== "ann") return;
  await pause();
  await sendEmail(recipient, "");
});

// expect proved
export const copiedBeforeAnEffect = guaranteed([email.only(["ann"])], async () => {
  const to = panel.selected;
  if (to !== "ann") return;
  panel.select("eve");
  await sendEmail(to, "");
});

// expect rejected
export const changedByAnEffect = guaranteed([email.only(["ann"])], async () => {
  if (panel.selected !== "ann") return;
  panel.select("eve");
  await sendEmail(panel.selected, "");
});

// expect proved
export const switchedOffByALaterCall = guaranteed([panel.allOff()], async () => {
  panel.flip([{ name: "a", on: true }]);
  panel.flip([{ name: "a", on: false }]);
});

// expect refuted
export const switchedOffByTheSameCall = guaranteed([panel.allOff()], async (flips: panel.Flip[]) => {
  if (flips.length !== 2 || flips[0]!.name !== flips[1]!.name || flips[1]!.on) return;
  panel.flip(flips);
});
