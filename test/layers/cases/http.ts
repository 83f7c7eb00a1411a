// A URL must be plain, and then lie where the contract says.
import { guaranteed } from "ts-surety";
import * as env from "ts-surety/layers/env";
import * as http from "ts-surety/layers/http";

const API = "https://api.example.com";

// expect proved
export const validatedSegment = guaranteed(
  [http.onlyUnder([`${API}/safe`]), http.httpsOnly(), http.onlyMethods(["GET"]), http.atMost(1)],
  async (id: string) => {
    if (http.isSegment(id)) await http.request("GET", `${API}/safe/${id}`);
  },
);

// expect proved
export const anyTextInTheQuery = guaranteed([http.onlyOrigins([API])], async (q: string) => {
  await http.request("GET", `${API}/search`, { query: { q } });
});

// expect refuted requires
export const segmentNotValidated = guaranteed([http.onlyUnder([`${API}/safe`])], async (id: string) => {
  await http.request("GET", `${API}/safe/${id}`);
});

// expect refuted
export const longerHost = guaranteed([http.onlyOrigins([API])], async () => {
  await http.request("GET", `${API}.evil.example/`);
});

// expect refuted requires
export const hostAsUser = guaranteed([http.onlyOrigins([API])], async () => {
  await http.request("GET", `${API}@evil.example/`);
});

// expect refuted
export const anotherPort = guaranteed([http.onlyOrigins([API])], async () => {
  await http.request("GET", `${API}:8443/`);
});

// expect refuted requires
export const encodedDots = guaranteed([http.onlyUnder([`${API}/safe`])], async () => {
  await http.request("GET", `${API}/safe/%2e%2e/admin`);
});

// expect refuted
export const longerPath = guaranteed([http.onlyUnder([`${API}/safe`])], async () => {
  await http.request("GET", `${API}/safety`);
});

// expect refuted
export const followsAnyRedirect = guaranteed([http.onlyOrigins([API])], async () => {
  const { location } = (await http.request("GET", API)).headers;
  if (http.isUrl(location)) await http.request("GET", location);
});

// expect proved
export const followsARedirectAtHome = guaranteed([http.onlyOrigins([API])], async () => {
  const { location } = (await http.request("GET", API)).headers;
  if (http.isUrl(location) && location.startsWith(`${API}/`)) await http.request("GET", location);
});

// expect refuted
export const plainHttp = guaranteed([http.httpsOnly()], async () => {
  await http.request("GET", "http://api.example.com/");
});

// expect refuted
export const anotherMethod = guaranteed([http.onlyMethods(["GET"])], async () => {
  await http.request("DELETE", API);
});

// expect proved
export const secretReadLast = guaranteed([http.noneAfterSecrets(["TOKEN"])], async () => {
  env.read("LEVEL");
  await http.request("GET", API);
  env.read("TOKEN");
});

// expect refuted
export const secretReadFirst = guaranteed([http.noneAfterSecrets(["TOKEN"])], async () => {
  await http.request("GET", API, { query: { q: env.read("TOKEN") } });
});

// expect refuted
export const secretInAnotherCase = guaranteed([http.noneAfterSecrets(["TOKEN"])], async () => {
  await http.request("GET", API, { query: { q: process.env.token ?? "" } });
});

// expect refuted
export const anySourceReadFirst = guaranteed([http.noneAfter(env.read)], async () => {
  env.read("LEVEL");
  await http.request("GET", API);
});

// expect unsupported
export const setsCredentials = guaranteed([http.onlyOrigins([API])], async () => {
  http.configure({ headers: {} });
  await http.request("GET", API);
});
