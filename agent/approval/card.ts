// One request on the page. The `html` tag escapes whatever is put into it.
import { html } from "hono/html";
import { plural, printable } from "../../transformer/report/catalogue.js";
import { caveatsOf } from "../text.js";
import type { Outcome, Review } from "../types.js";
import { highlight, type Html } from "./highlight.js";
import type { Request, Status } from "./ledger.js";

const LABELS: Record<Status | Outcome["status"], string> = {
  pending: "Proved",
  approved: "Approved",
  rejected: "Rejected",
  more: "Asked for more",
  expired: "Expired",
  withdrawn: "Withdrawn",
  used: "Started",
  finished: "Finished",
  ran: "Ran",
  failed: "Failed",
  unproved: "Not proved",
  "not-approved": "Changed, so not run",
};

export function card(request: Request): Html {
  const { review, status, outcome, note, submitted, expires } = request;
  const state = outcome?.status ?? status;
  const title = html`<span class="badge ${state}">${LABELS[state]}</span>
    <h3>${printable(review.files[0]!.name)} <small>${printable(review.entry)}</small></h3>`;
  if (status === "pending") {
    return html`<article class="card" tabindex="-1">
      <header>
        ${title}<span class="when">expires at <time datetime="${expires}"></time></span>
      </header>
      ${body(review)} ${FORM}
    </article>`;
  }
  return html`<details class="card">
    <summary>
      ${title}
      <span class="when"
        >${outcome && `${plural(outcome.calls.length, "effect")} · `}<time datetime="${submitted}"></time
      ></span>
    </summary>
    ${note && section("Your note", html`<p>${note}</p>`)}
    ${outcome?.error && section("Error", html`<p>${printable(outcome.error.message)}</p>`)}
    ${
      outcome &&
      section(
        "Effects made",
        list(
          outcome.calls.map((call) => html`<code>${printable(call)}</code>`),
          "None.",
        ),
      )
    }
    ${body(review)}
  </details>`;
}

const FORM = html`<form>
  <label>Note to the caller <textarea name="note" rows="1" maxlength="10000"></textarea></label>
  <button value="rejected">Reject</button>
  <button value="more">Ask for more</button>
  <button value="approved" class="primary">Approve one run</button>
  <p role="alert"></p>
</form>`;

function body(review: Review): Html {
  const guarantees = review.guarantees.map(
    ({ says, text, derived }) =>
      html`<strong>${printable(says)}</strong>
        <small><code>${printable(text)}</code>${derived !== says && ` · ${printable(derived)}`}</small>`,
  );
  const caveats = caveatsOf(review).map(({ label, text }) => html`<b>${label}</b> ${printable(text)}`);
  const effects = review.effects.map(({ name, benign, sites }) => {
    const places = [...new Set(sites.map(({ file, line }) => `${file}:${line}`))].join(", ");
    return html`<code>${printable(name)}</code> <small>${benign && "harmless · "}${printable(places)}</small>`;
  });
  const sites = review.effects.flatMap((effect) => effect.sites);
  const files = review.files.map(({ name, text }) =>
    section(
      html`Source <code>${printable(name)}</code>`,
      highlight(
        text,
        sites.filter(({ file }) => file === name),
      ),
    ),
  );
  const digests = Object.entries(review.digests).map(([name, digest]) => `${name} ${printable(digest.slice(0, 12))}`);
  return html`${section("On every run, this program", list(guarantees, "Guarantees nothing."), "guarantees")}
    ${caveats.length > 0 && section("Not promised", list(caveats), "caveats")}
    <div class="columns">
      ${section("It can call", list(effects, "No effect."))}
      ${section("The proof assumes that", list(review.assumptions.map(printable)), "assumptions")}
    </div>
    ${files}
    <p class="digests">${digests.join(" · ")}</p>`;
}

function section(heading: string | Html, content: Html, kind = ""): Html {
  return html`<section class="${kind}">
    <h4>${heading}</h4>
    ${content}
  </section>`;
}

function list(items: (string | Html)[], otherwise = ""): Html {
  return items.length > 0
    ? html`<ul>
        ${items.map((item) => html`<li>${item}</li>`)}
      </ul>`
    : html`<p>${otherwise}</p>`;
}
