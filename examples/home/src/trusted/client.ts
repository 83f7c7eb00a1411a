// The bridge's client. Like many real ones, it does nothing about a name that the bridge does not know.
export type Kind = "zones" | "doors";

let bridgeUrl: string | undefined;

export function connect(url: string): void {
  bridgeUrl = url;
}

export async function list(kind: Kind): Promise<string[]> {
  return (await (await request(kind)).json()) as string[];
}

export async function set(kind: Kind, name: string, value: number | boolean): Promise<void> {
  if (!(await list(kind)).includes(name)) return;
  await request(`${kind}/${encodeURIComponent(name)}`, { method: "PUT", body: JSON.stringify(value) });
}

async function request(path: string, init?: RequestInit): Promise<Response> {
  if (!bridgeUrl) throw new Error("Call connect(url) first.");
  const response = await fetch(`${bridgeUrl}/${path}`, init);
  if (!response.ok) throw new Error(`The bridge answered ${response.status} for ${path}.`);
  return response;
}
