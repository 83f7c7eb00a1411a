// Keeps the two lists in step with the server. A card is replaced only when its status changes, so a note that is
// being typed stays, and new requests go to the end, so that nothing moves under the pointer.
const RETRY_MS = 2000;
const [status, waiting, pending, decided] = ["status", "waiting", "pending", "decided"].map((id) =>
  document.getElementById(id),
);
const cards = new Map();

// The token arrives in the fragment, which a browser sends to no server. It leaves the address bar at once.
if (location.hash) sessionStorage.setItem("token", location.hash.slice(1));
history.replaceState(null, "", "/");
addEventListener("hashchange", () => location.reload());

async function call(path, body) {
  const response = await fetch(`/api/requests${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${sessionStorage.getItem("token")}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

async function render({ id, status }) {
  const template = document.createElement("template");
  template.innerHTML = await (await call(`/${id}/card`)).text();
  const card = template.content.firstElementChild;
  card.dataset.status = status;
  for (const time of card.querySelectorAll("time")) {
    const isToday = new Date(time.dateTime).toDateString() === new Date().toDateString();
    time.textContent = new Date(time.dateTime).toLocaleString([], {
      dateStyle: isToday ? undefined : "medium",
      timeStyle: "short",
    });
  }
  card.querySelector("form")?.addEventListener("submit", (event) => decide(id, event));
  return card;
}

async function decide(id, event) {
  event.preventDefault();
  const form = event.target;
  const [decision, note] = [event.submitter.value, form.note.value];
  const alert = form.querySelector("[role=alert]");
  // The second click of a double click may land on the next request.
  if (performance.now() < settlesAt) return;
  if (decision === "more" && !note.trim()) {
    alert.textContent = "Say in the note what more you want.";
    return form.note.focus();
  }
  await call(`/${id}/decision`, { decision, note }).catch((error) => (alert.textContent = error.message));
}

const SETTLING_MS = 500;
let settlesAt = 0;

function remove(id) {
  const card = cards.get(id);
  if (card.contains(document.activeElement)) (card.nextElementSibling ?? waiting).focus();
  if (card.dataset.status === "pending" && card.nextElementSibling) settlesAt = performance.now() + SETTLING_MS;
  card.remove();
  cards.delete(id);
}

async function show(requests) {
  const statuses = new Map(requests.map(({ id, status }) => [id, status]));
  for (const [id, card] of cards) if (statuses.get(id) !== card.dataset.status) remove(id);
  let previous;
  for (const request of requests) {
    if (!cards.has(request.id)) {
      const card = await render(request);
      cards.set(request.id, card);
      if (request.status === "pending") pending.append(card);
      else if (previous) previous.after(card);
      else decided.prepend(card);
    }
    if (request.status !== "pending") previous = cards.get(request.id);
  }
  const count = pending.childElementCount;
  document.title = count > 0 ? `(${count}) Approvals` : "Approvals";
  report(`${count} waiting`, "live");
}

function report(text, kind) {
  if (status.textContent !== text) Object.assign(status, { textContent: text, className: kind });
}

for (let after = ""; ;) {
  try {
    const { revision, requests } = await (await call(`?after=${after}`)).json();
    await show(requests);
    after = revision;
  } catch (error) {
    report(error.status === 401 ? "Open the address that surety approve printed" : "No connection", "lost");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    after = "";
  }
}
