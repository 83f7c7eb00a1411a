// One request on the page. The `html` tag escapes whatever is put into it.
import { html } from "hono/html";
import { plural, printable } from "../../transformer/report/catalogue.js";
import { caveatsOf, noteLines } from "../text.js";
import type { Review } from "../types.js";
import { highlight, type Html } from "./highlight.js";
import type { Request, Status } from "./request.js";

interface Standing {
  label: string;
  tone: "good" | "warn" | "bad" | "busy" | "plain";
  says: string;
}

const STANDINGS: Record<Exclude<Status, "finished">, Standing> = {
  pending: { label: "Waiting", tone: "busy", says: "It is waiting for you, at the top of the page." },
  approved: { label: "Approved, not used yet", tone: "busy", says: "Its caller can run it once, until it expires." },
  rejected: { label: "Rejected", tone: "bad", says: "Nothing was done." },
  more: { label: "Asked for more", tone: "warn", says: "Nothing was done." },
  expired: { label: "Expired", tone: "plain", says: "No decision came before it expired or the server stopped." },
  withdrawn: { label: "Withdrawn", tone: "plain", says: "Its caller stopped waiting. Nothing was done." },
  unused: { label: "Approved, not used", tone: "plain", says: "The approval expired before any run used it." },
  used: { label: "Running", tone: "busy", says: "Each call is logged before it is made." },
  interrupted: { label: "Interrupted", tone: "warn", says: "The run or the server stopped. Nothing was undone." },
};

function standingOf({ status, outcome }: Request): Standing {
  if (status !== "finished") return STANDINGS[status];
  if (outcome?.status === "ran") return { label: "Ran", tone: "good", says: "The run ended normally." };
  if (outcome?.status === "not-approved")
    return { label: "Changed, so not run", tone: "bad", says: "Nothing was done." };
  return outcome?.error?.code === "cancelled"
    ? { label: "Interrupted", tone: "warn", says: "Its caller stopped the run. Nothing was undone." }
    : { label: "Failed", tone: "bad", says: "The run ended in an error. Nothing was undone." };
}

/** Green is for a proof that leaves nothing to warn of. */
function worthOf(review: Review): Pick<Standing, "label" | "tone"> {
  if (review.guarantees.length === 0) return { label: "No guarantees", tone: "bad" };
  return caveatsOf(review).length > 0
    ? { label: "Proved, with gaps", tone: "warn" }
    : { label: "Proved", tone: "good" };
}

function title({ id, review }: Request, { label, tone }: Pick<Standing, "label" | "tone">): Html {
  return html`<span class="badge ${tone}">${label}</span>
    <h3>
      ${printable(review.files[0]!.name)} <small>${printable(review.entry)}</small>
      <code class="id">${printable(id)}</code>
    </h3>`;
}

/** A request to decide. */
export function formCard(request: Request): Html {
  return html`<article class="card" tabindex="0">
    <header>
      ${title(request, worthOf(request.review))}
      <span class="when">expires at <time datetime="${request.expires}"></time></span>
      <button type="button" class="dismiss">Dismiss</button>
    </header>
    ${body(request.review)} ${FORM}
  </article>`;
}

const FORM = html`<form>
  <label>Note to the caller <textarea name="note" rows="2"></textarea></label>
  <div class="choices">
    <button value="rejected">Reject</button>
    <button value="more">Ask for more</button>
    <button value="approved" class="primary">Approve one run</button>
    <p class="verdict" tabindex="-1"></p>
  </div>
  <p role="alert"></p>
</form>`;

/** A request and what became of it. */
export function recordCard(request: Request): Html {
  const { review, status, outcome, note, submitted, calls } = request;
  const standing = standingOf(request);
  const hasRun = status === "used" || status === "interrupted" || status === "finished";
  const made = calls.filter((call) => call.outcome !== "refused");
  const refused = calls.filter((call) => call.outcome === "refused");
  const counts = [plural(made.length, "effect"), ...(refused.length > 0 ? [`${refused.length} refused`] : [])];
  return html`<details class="card">
    <summary>
      ${title(request, standing)}
      <span class="when">${hasRun && `${counts.join(" · ")} · `}<time datetime="${submitted}"></time></span>
    </summary>
    <section class="says">${standing.says}</section>
    ${note && section("Your note", html`<p class="note">${noteLines(note).join("\n")}</p>`)}
    ${outcome?.error && section("Error", html`<p>${printable(outcome.error.message)}</p>`)}
    ${hasRun && section("Effects made", callList(made, status), "made")}
    ${refused.length > 0 && section("Refused, so not made", callList(refused, status), "refused")} ${body(review)}
  </details>`;
}

const SHOWN_CALLS = 500;

function callList(calls: Request["calls"], status: Status): Html {
  const pending = status === "used" ? "under way" : "begun, and not known to have ended";
  const remarks = { returned: "", refused: "", threw: "threw", pending };
  const items = calls
    .slice(0, SHOWN_CALLS)
    .map(({ text, outcome }) => html`<code>${printable(text)}</code> <small>${remarks[outcome]}</small>`);
  const rest = calls.length - items.length;
  return list(rest > 0 ? [...items, `The log has ${rest} more.`] : items, "None.");
}

const NO_GUARANTEES = html`<section class="warning">
  <strong>This program guarantees nothing.</strong> Read its source: it may make any of the calls below, in any way.
</section>`;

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
  return html`${guarantees.length > 0 ? section("On every run, this program", list(guarantees), "guarantees") : NO_GUARANTEES}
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
