import { guaranteed } from "ts-surety";
import * as db from "ts-surety/layers/db";
import * as email from "ts-surety/layers/email";
import * as env from "ts-surety/layers/env";
import * as flows from "ts-surety/layers/flows";
import * as fs from "ts-surety/layers/fs";
import * as http from "ts-surety/layers/http";
import * as commands from "ts-surety/layers/process";

const API = "https://api.example.com";
const authorised = () => ({ headers: { authorization: `Bearer ${env.read("TOKEN")}` } });

// expect proved
export const tokenToItsApi = guaranteed([flows.variablesOnlyTo(["TOKEN"], [API])], async () => {
  const { body } = await http.request("GET", "https://api.example.com/status", authorised());
  console.log(body, env.read("REGION"));
  await fs.write("/status.txt", body);
  await http.request("POST", "https://hooks.example.org/status", { body });
});

// expect refuted
export const tokenElsewhere = guaranteed([flows.variablesOnlyTo(["TOKEN"], [API])], async () => {
  await http.request("GET", "https://api.example.com.example.org/status", authorised());
});

// expect refuted
export const tokenLogged = guaranteed([flows.variablesOnlyTo(["TOKEN"], [API])], () => {
  console.log(process.env.token);
});

// expect unknown
export const tokenInAnError = guaranteed([flows.variablesOnlyTo(["TOKEN"], [API])], async () => {
  await http.request("GET", "https://api.example.com/status", authorised()).catch((error) => console.error(error));
});

// expect refuted
export const tokenInAFile = guaranteed([flows.variablesOnlyTo(["TOKEN"], [API])], async () => {
  await fs.append("/debug.txt", JSON.stringify(authorised()));
});

const staff = () => db.select<{ name: string; ssn: string }>({ table: "staff", columns: ["name", "ssn"], limit: 9 });

// expect proved
export const namesLeave = guaranteed([flows.columnsStayIn(["ssn"])], async () => {
  const rows = await staff();
  await fs.write("/names.txt", rows.map(({ name }) => name).join("\n"));
  return rows.length;
});

// expect unknown
export const rowsLeave = guaranteed([flows.columnsStayIn(["ssn"])], async () => {
  await fs.write("/staff.json", JSON.stringify(await staff()));
});

// expect unknown
export const rowsReturned = guaranteed([flows.columnsStayIn(["ssn"])], async () => staff());

const page = async () => (await http.request("GET", "https://api.example.com/news")).body;

// expect proved
export const fetchedIsContent = guaranteed([flows.noFetchedTargets()], async () => {
  const text = await page();
  await fs.write("/news.txt", text);
  await email.send({ to: ["team@example.com"], subject: "News", text });
});

// expect unknown
export const fetchedRecipient = guaranteed([flows.noFetchedTargets()], async () => {
  const text = await page();
  if (email.isAddress(text)) await email.send({ to: ["team@example.com"], bcc: [text], subject: "News", text: "" });
});

// expect refuted
export const fetchedPath = guaranteed([flows.noFetchedTargets()], async () => {
  const text = await page();
  if (fs.isName(text)) await fs.copy("/news.txt", `/${text}`);
});

// expect unknown
export const fetchedUrl = guaranteed([flows.noFetchedTargets()], async () => {
  const text = await page();
  if (http.isUrl(text)) await http.request("GET", text);
});

// expect refuted
export const fetchedArgument = guaranteed([flows.noFetchedTargets()], async () => {
  await commands.run("git", ["clone", await page()], "/work");
});

const LOADED = { token: process.env.TOKEN, region: process.env.REGION };

// expect unknown
export const readAsItLoads = guaranteed([flows.variablesOnlyTo(["TOKEN"], [])], () => console.log(LOADED.token));

// expect proved
export const tokenToAPath = guaranteed([flows.variablesOnlyTo(["TOKEN"], [API])], async (to: string) => {
  const url = `${API}/users/${to}`;
  if (http.isUrl(url)) await http.request("GET", url, authorised());
});

// expect rejected
export const tokenToALongerHost = guaranteed([flows.variablesOnlyTo(["TOKEN"], [API])], async (to: string) => {
  const url = API + to;
  if (http.isUrl(url)) await http.request("GET", url, authorised());
});
