// The requests to decide. No card may slide under a pointer that was aimed at another: a new one goes to the end, and
// one that is settled stays in its place until it is dismissed, or nothing else waits.
import { call, fetchCard } from "./api.js";

/** How long Approve is off on a card that has just appeared or moved. */
const ARMING_MS = 700;

const list = document.getElementById("pending");
const cards = new Map();
const arming = new WeakMap();

const isSettled = (card) => card.classList.contains("settled");
/** A note that has not been sent. It outlasts a reload. */
const draftKey = (id) => `draft ${id}`;

/** `recordOf` gives the card that says what became of a request. */
export async function showWaiting(requests, recordOf) {
  const waiting = new Set(requests.filter(({ status }) => status === "pending").map(({ id }) => id));
  for (const [id, card] of cards) if (!waiting.has(id)) settle(card, await recordOf(id));
  if (waiting.size === 0) for (const id of cards.keys()) if (!sessionStorage.getItem(draftKey(id))) remove(id);
  for (const id of waiting) if (!cards.has(id)) add(id, await fetchCard(id, "form"));
  return waiting.size;
}

/** A note can still be written while the server is away. */
export function setOnline(isOnline) {
  for (const card of cards.values()) {
    clearTimeout(arming.get(card));
    for (const button of card.querySelectorAll("form button")) button.disabled = !isOnline;
    if (isOnline) arm(card);
  }
}

function add(id, card) {
  const form = card.querySelector("form");
  form.note.value = sessionStorage.getItem(draftKey(id)) ?? "";
  form.note.addEventListener("input", () => sessionStorage.setItem(draftKey(id), form.note.value));
  form.addEventListener("submit", (event) => decide(id, event));
  // The second click of a double click was aimed at whatever was there for the first.
  card.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  card.querySelector(".dismiss").addEventListener("click", (event) => event.detail > 1 || remove(id));
  cards.set(id, card);
  list.append(card);
  arm(card);
}

function arm(card) {
  const approve = card.querySelector(".primary");
  approve.disabled = true;
  clearTimeout(arming.get(card));
  arming.set(
    card,
    setTimeout(() => (approve.disabled = Boolean(card.closest(".offline"))), ARMING_MS),
  );
}

async function decide(id, event) {
  event.preventDefault();
  const form = event.target;
  const [decision, note] = [event.submitter.value, form.note.value];
  const alert = form.querySelector("[role=alert]");
  if (form.ariaBusy) return;
  if (decision === "more" && !note.trim()) {
    alert.textContent = "Say in the note what more you want.";
    return form.note.focus();
  }
  form.ariaBusy = "true";
  // Before the answer, since the list may hear of the decision first.
  sessionStorage.removeItem(draftKey(id));
  try {
    await call(`/${id}/decision`, { body: { decision, note } });
    alert.textContent = "";
  } catch (error) {
    sessionStorage.setItem(draftKey(id), form.note.value);
    alert.textContent = `Not sent. ${error.message}`;
    form.ariaBusy = null;
  }
}

function settle(card, record) {
  const badge = record?.querySelector(".badge");
  const verdict = card.querySelector(".verdict");
  const hadFocus = card.querySelector(".choices").contains(document.activeElement);
  card.style.minHeight ||= `${card.offsetHeight}px`;
  card.classList.add("settled");
  card.querySelector("textarea").readOnly = true;
  if (badge) {
    card.querySelector(".badge").replaceWith(badge.cloneNode(true));
    verdict.replaceChildren(badge.cloneNode(true), record.querySelector(".says").textContent);
  } else verdict.textContent ||= "It is no longer waiting.";
  if (hadFocus) verdict.focus({ preventScroll: true });
}

function remove(id) {
  const card = cards.get(id);
  if (card.contains(document.activeElement)) (card.nextElementSibling ?? document.getElementById("waiting")).focus();
  card.remove();
  cards.delete(id);
  sessionStorage.removeItem(draftKey(id));
  for (const other of cards.values()) if (!isSettled(other)) arm(other);
}
