// Asks the server, with the token of the address that was opened.

/** The token arrives in the fragment, which a browser sends to no server. It leaves the address bar at once. */
export function takeToken() {
  if (location.hash) sessionStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", "/");
}

export const token = () => sessionStorage.getItem("token") ?? "";

/** An error has a `status` if the server answered. */
export async function call(path, { body, signal } = {}) {
  const response = await fetch(`/api/requests${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${token()}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

export async function fetchCard(id, kind) {
  return cardOf(await (await call(`/${encodeURIComponent(id)}/${kind}`)).text());
}

export function cardOf(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const time of template.content.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    const isToday = date.toDateString() === new Date().toDateString();
    time.textContent = date.toLocaleString([], { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
  }
  return template.content.firstElementChild;
}
