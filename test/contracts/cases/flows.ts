// The two flow claims, on one argument and on all.
import { guaranteed } from "ts-surety";
import { independentOf, notDerivedFrom } from "ts-surety/contracts";
import { get, heat, send } from "../trusted/desk.js";

// expect proved
export const onlyTheText = guaranteed([independentOf(send, "to", get)], async () => {
  await send({ to: "a@corp.example", text: await get("/") });
});

// expect refuted
export const choosesReader = guaranteed([independentOf(send, "to", get)], async () => {
  await send({ to: (await get("/")) === "" ? "a@corp.example" : "b@corp.example", text: "" });
});

// expect proved
export const onlyChosen = guaranteed([notDerivedFrom(send, "*", get)], async () => {
  await send({ to: (await get("/")) === "" ? "a@corp.example" : "b@corp.example", text: "" });
});

// expect refuted
export const inTheText = guaranteed([notDerivedFrom(send, "*", get)], async () => {
  await send({ to: "a@corp.example", text: await get("/") });
});

// expect proved
export const otherArgument = guaranteed([notDerivedFrom(heat, "0", get)], async () => {
  heat("hall", (await get("/")).length);
});

// expect unknown
export const thatArgument = guaranteed([notDerivedFrom(heat, "1", get)], async () => {
  heat("hall", (await get("/")).length);
});

// expect refuted
export const inAList = guaranteed([notDerivedFrom(send, "cc?.*", get)], async () => {
  await send({ to: "a@corp.example", cc: ["b@corp.example", await get("/")], text: "" });
});

// expect unknown
export const wholeArgument = guaranteed([notDerivedFrom(send, "to", get)], async () => {
  await send(JSON.parse(await get("/")) as { to: string; text: string });
});

// expect refuted
export const namesNothing = guaranteed([notDerivedFrom(send, "cc", get)], async () => {
  await send({ to: await get("/"), text: "" });
});

// expect proved
export const mayBeLeftOut = guaranteed([notDerivedFrom(send, "cc?", get)], async () => {
  await send({ to: await get("/"), text: "" });
});
