// What became of requests: the newest, kept in step with the server, or else one page of older ones or of a search.
import { call, cardOf, fetchCard } from "./api.js";

const [heading, search, live, found, extent, newest, older] = [
  "earlier",
  "search",
  "decided",
  "found",
  "extent",
  "newest",
  "older",
].map((id) => document.getElementById(id));

const records = new Map();
/** Where the page after the newest starts, if there is one. */
let afterNewest;
/** What is shown in place of the newest, as `{ text, older }`. */
let page;

export const recordOf = (id) => records.get(id)?.card;

export async function showNewest(listing) {
  const requests = listing.requests.filter(({ status }) => status !== "pending");
  const listed = new Set(requests.map(({ id }) => id));
  for (const [id, { card }] of records) {
    if (listed.has(id)) continue;
    card.remove();
    records.delete(id);
  }
  let previous;
  for (const { id, status, progress } of requests) {
    const [stamp, old] = [`${status} ${progress}`, records.get(id)];
    if (old?.stamp !== stamp) {
      const card = await fetchCard(id, "card");
      if (old) replace(old.card, card);
      else live.insertBefore(card, previous ?? null);
      records.set(id, { stamp, card });
    }
    previous = recordOf(id);
  }
  afterNewest = listing.older;
  if (!page) describe();
}

function replace(old, card) {
  const hadFocus = old.contains(document.activeElement);
  card.open = old.open;
  old.replaceWith(card);
  if (hadFocus) card.querySelector("summary").focus({ preventScroll: true });
}

function describe() {
  const hasMore = (page ? page.older : afterNewest) !== undefined;
  [live.hidden, found.hidden, newest.hidden, older.hidden] = [Boolean(page), !page, !page, !hasMore];
  const count = (page ? found : live).childElementCount;
  const shown = !page ? `The newest ${count}.` : page.text ? `${count} found for “${page.text}”.` : `${count} older.`;
  extent.textContent = hasMore ? `${shown} There are more.` : page ? shown : "";
}

let turning;

async function turnTo(text, before) {
  turning?.abort();
  const { signal } = (turning = new AbortController());
  if (!text && before === undefined) page = undefined;
  else {
    extent.textContent = "Reading the log…";
    try {
      const query = new URLSearchParams({ text, ...(before !== undefined && { before }) });
      const answer = await (await call(`/history?${query}`, { signal })).json();
      found.replaceChildren(...answer.cards.map(cardOf));
      page = { text, older: answer.older };
    } catch (error) {
      if (!signal.aborted) extent.textContent = error.message;
      return;
    }
  }
  describe();
}

search.addEventListener("submit", (event) => {
  event.preventDefault();
  turnTo(search.text.value.trim());
});
search.text.addEventListener("input", () => search.text.value === "" && turnTo(""));
older.addEventListener("click", async () => {
  await (page ? turnTo(page.text, page.older) : turnTo("", afterNewest));
  heading.focus();
});
newest.addEventListener("click", async () => {
  search.reset();
  await turnTo("");
  heading.focus();
});
