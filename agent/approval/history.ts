// Past requests, read from the log.
import type { Log } from "./log.js";
import { LAPSED, prepare, type Change, type Request } from "./request.js";

export const PAGE_SIZE = 50;

export interface Page {
  /** Newest first. `position` is that after the line which put the request on this page. */
  found: { request: Request; position: number }[];
  /** Where the next page starts, if there is one. */
  older?: number;
}

/** The requests with a line before a position that holds `text`, or, with no text, that were made before it. */
export async function readPage(log: Log<Change>, text = "", before?: number): Promise<Page> {
  const positions = new Map<string, number>();
  let older: number | undefined;
  const word = text ? JSON.stringify(text).slice(1, -1) : '"review"';
  for await (const { entry, end } of log.newestFirst([word], before)) {
    if (positions.has(entry.id) || !(text || entry.review)) continue;
    if (positions.size === PAGE_SIZE) {
      older = end;
      break;
    }
    positions.set(entry.id, end);
  }
  const requests = await readRequests(log, [...positions.keys()]);
  return { found: requests.map((request) => ({ request, position: positions.get(request.id)! })), older };
}

/** Newest first. One that the log leaves open has lapsed, so a line written into the log can never approve anything. */
export async function readRequests(log: Log<Change>, ids: string[]): Promise<Request[]> {
  const unread = new Map(ids.map((id) => [id, [] as ReturnType<typeof prepare>[]]));
  const requests: Request[] = [];
  if (ids.length === 0) return requests;
  for await (const { entry } of log.newestFirst(ids.map((id) => JSON.stringify(id)))) {
    const steps = unread.get(entry.id);
    steps?.push(prepare(entry));
    if (!steps || !entry.review) continue;
    const request = { calls: [] } as unknown as Request;
    for (const step of steps.reverse()) step(request);
    requests.push({ ...request, status: LAPSED[request.status] ?? request.status });
    unread.delete(entry.id);
    if (unread.size === 0) break;
  }
  return requests;
}
