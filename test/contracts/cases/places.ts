// Folders and domains. The monitor's test has more spellings.
import { guaranteed } from "ts-surety";
import { emailOn, isEmailOn, isName, isUnder, isUrlOn, under, urlOn } from "ts-surety/contracts";
import { get, readAll, send, write } from "../trusted/desk.js";

// expect proved, no warnings
export const guarded = guaranteed([under(write, "path", ["/srv/notes"])], async (path: string) => {
  if (isUnder(path, "/srv/notes")) await write({ path, text: "" });
});

// expect proved
export const named = guaranteed([under(write, "path", ["notes"])], async (name: string) => {
  if (isName(name)) await write({ path: `notes/${name}`, text: "" });
});

// expect refuted
export const anyName = guaranteed([under(write, "path", ["notes"])], async (name: string) => {
  await write({ path: `notes/${name}`, text: "" });
});

// expect refuted
export const climbs = guaranteed([under(write, "path", ["/srv/notes"])], async () => {
  await write({ path: "/srv/notes/../keys", text: "" });
});

// expect refuted
export const sharesPrefix = guaranteed([under(write, "path", ["/srv/notes"])], async () => {
  await write({ path: "/srv/notes-old/a", text: "" });
});

// expect proved
export const filtered = guaranteed([under(readAll, "paths.*", ["notes"])], async (paths: string[]) => {
  await readAll({ paths: paths.filter((path) => isUnder(path, "notes")) });
});

// expect refuted
export const onlyTheFirst = guaranteed([under(readAll, "paths.*", ["notes"])], async (path: string) => {
  await readAll({ paths: ["notes/a", path] });
});

// expect proved, no warnings
export const checkedUrl = guaranteed([urlOn(get, "0", ["corp.example"])], async (url: string) => {
  if (isUrlOn(url, "corp.example")) await get(url);
});

// expect refuted
export const userInUrl = guaranteed([urlOn(get, "0", ["corp.example"])], async () => {
  await get("https://corp.example@evil.example/");
});

// expect refuted
export const longerHost = guaranteed([urlOn(get, "0", ["corp.example"])], async () => {
  await get("https://corp.example.evil.example/");
});

// expect proved
export const checkedAddress = guaranteed(
  [emailOn(send, "to", ["corp.example"]), emailOn(send, "cc?.*", ["corp.example"])],
  async (to: string) => {
    if (isEmailOn(to, "corp.example")) await send({ to, text: "" });
  },
);

// expect refuted
export const twoInOne = guaranteed([emailOn(send, "to", ["corp.example"])], async () => {
  await send({ to: "a@evil.example,b@corp.example", text: "" });
});

// expect refuted
export const copied = guaranteed([emailOn(send, "cc?.*", ["corp.example"])], async () => {
  await send({ to: "a@corp.example", cc: ["b@notcorp.example"], text: "" });
});
