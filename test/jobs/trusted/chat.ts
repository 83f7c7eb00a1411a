// A team chat, and the pager behind it.
import { calls, contract, effect, policyFor } from "ts-surety";

export interface Channel {
  name: string;
  isPrivate: boolean;
  members: string[];
  topic?: string;
  lastMessageAt: string | null;
}
export interface Message {
  ts: string;
  user: string;
  text: string;
  bot?: boolean;
  reactions?: { name: string; count: number }[];
}

export const channels = effect("chat.channels", async (): Promise<Channel[]> => [], {
  ensures: (rows) => rows.every((row) => row.name.startsWith("#")),
  benign: true,
});
export const history = effect("chat.history", async (_channel: string, _limit: number): Promise<Message[]> => [], {
  ensures: (rows, _channel, limit) => rows.length <= limit,
  requires: (_channel, limit) => limit >= 1 && limit <= 1000,
  benign: true,
});
export const post = effect(
  "chat.post",
  async (_channel: string, _text: string, _options?: { thread?: string }): Promise<{ ts: string }> => ({ ts: "" }),
);
export const dm = effect("chat.dm", async (_user: string, _text: string): Promise<void> => {});
export const archive = effect("chat.archive", async (_channel: string): Promise<void> => {});
export const page = effect(
  "chat.page",
  async (_team: string, _summary: string): Promise<{ acknowledged: boolean }> => ({ acknowledged: true }),
);

const posts = calls(post);

export const postsOnlyTo = contract(
  "chat.postsOnlyTo",
  (names: readonly string[]) => posts.every((channel) => names.includes(channel)),
  { says: (names) => `Posts only to ${names.join(", ")}` },
);
export const postsTo = contract("chat.postsTo", (name: string) => posts.some((channel) => channel === name));
export const postsAtMost = contract("chat.postsAtMost", (n: number) => posts.count().atMost(n));
export const postsAtLeast = contract("chat.postsAtLeast", (n: number) => posts.count().atLeast(n));
export const postsPerChannel = contract("chat.postsPerChannel", (n: number) =>
  posts
    .groupBy((channel) => channel)
    .count()
    .atMost(n),
);
export const textAtMost = contract("chat.textAtMost", (n: number) =>
  posts
    .map((_channel, text) => text)
    .concat(calls(dm).map((_user, text) => text))
    .every((text) => text.length <= n),
);
export const neverSays = contract("chat.neverSays", (word: string) =>
  posts.every((_channel, text) => !text.includes(word)),
);
export const dmsOnce = contract("chat.dmsOnce", () => calls(dm).distinct((user) => user));
export const dmsAtMost = contract("chat.dmsAtMost", (n: number) => calls(dm).count().atMost(n));
export const neverArchives = contract("chat.neverArchives", (names: readonly string[]) =>
  calls(archive)
    .where((channel) => names.includes(channel))
    .none(),
);
export const warnsBeforeArchiving = contract("chat.warnsBeforeArchiving", () =>
  calls(archive).after(post, ([channel], { args }) => args[0] === channel),
);
export const pagesAtMost = contract("chat.pagesAtMost", (n: number) => calls(page).count().atMost(n));
export const pagesOnly = contract("chat.pagesOnly", (teams: readonly string[]) =>
  calls(page).every((team) => teams.includes(team)),
);

policyFor(page, { required: [pagesAtMost(3)], recommended: [pagesOnly] });
