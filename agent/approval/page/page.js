// Keeps the page in step with the server, or says why it is not and what to do.
import { call, fetchCard, takeToken, token } from "./api.js";
import { recordOf, showNewest } from "./earlier.js";
import { setOnline, showWaiting } from "./waiting.js";

const RETRY_MS = 1000;
/** A run changes the list with each call. */
const PAUSE_MS = 100;

const [status, problem, main] = ["#status", "#problem", "main"].map((selector) => document.querySelector(selector));

function troubleOf(error) {
  if (!error.status)
    return [
      "No connection",
      "The server does not answer, so what is below may be out of date.",
      "If it has stopped, run surety approve and open the address that it prints.",
    ];
  if (error.status !== 400 && error.status !== 401) return ["Server error", "The server failed.", error.message];
  return token() && sessionStorage.getItem("accepted") === token()
    ? [
        "Restarted",
        "The server has restarted.",
        "Open the new address that surety approve printed, in this tab or another.",
      ]
    : [
        "Cannot approve",
        "This address cannot approve.",
        "Open the first address that surety approve printed, whole. The one for SURETY_APPROVER can only submit.",
      ];
}

/** Leaves what has not changed alone, so that a screen reader does not repeat it. */
function report(count, [state = `${count} waiting`, what, advice] = []) {
  if (main.classList.contains("offline") !== Boolean(what)) setOnline(!main.classList.toggle("offline"));
  if (status.textContent === state) return;
  Object.assign(status, { textContent: state, className: what ? "lost" : "live" });
  const strong = Object.assign(document.createElement("strong"), { textContent: what });
  problem.replaceChildren(...(what ? [strong, advice] : []));
  document.title = what ? `${state} · Approvals` : count > 0 ? `(${count}) Approvals` : "Approvals";
}

/** A request may have left the newest while its form is still shown. */
const fetched = new Map();
async function anyRecordOf(id) {
  if (!recordOf(id) && !fetched.has(id)) fetched.set(id, await fetchCard(id, "card").catch(() => undefined));
  return recordOf(id) ?? fetched.get(id);
}

let poll;
takeToken();
// With no reload, so that a draft stays.
addEventListener("hashchange", () => (takeToken(), poll.abort()));

for (let after = ""; ;) {
  const { signal } = (poll = new AbortController());
  try {
    const listing = await (await call(`?after=${after}`, { signal })).json();
    sessionStorage.setItem("accepted", token());
    await showNewest(listing);
    const count = await showWaiting(listing.requests, anyRecordOf);
    main.hidden = false;
    report(count);
    after = listing.revision;
  } catch (error) {
    if (!signal.aborted) report(0, troubleOf(error));
    after = "";
  }
  await new Promise((resolve) => setTimeout(resolve, after || signal.aborted ? PAUSE_MS : RETRY_MS));
}
