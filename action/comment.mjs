// Keeps one comment on the pull request for each output folder.
import fs from "node:fs";
import { fail } from "./runner.mjs";

const { MARKDOWN, SUBJECT, PULL_REQUEST, HEAD, TOKEN, GITHUB_API_URL, GITHUB_REPOSITORY } = process.env;
const PAGE = 100;
/** GitHub takes 65,536 characters. */
const LONGEST = 60_000;

const marker = `<!-- ts-surety ${Buffer.from(SUBJECT).toString("hex")} -->`;

async function request(method, route, body) {
  const response = await fetch(`${GITHUB_API_URL}/repos/${GITHUB_REPOSITORY}/issues/${route}`, {
    method,
    headers: { authorization: `Bearer ${TOKEN}`, accept: "application/vnd.github+json" },
    body: body && JSON.stringify({ body }),
    signal: AbortSignal.timeout(60_000),
  });
  if (response.ok) return response.json();
  if (response.status !== 403) fail(`GitHub answered ${response.status} to ${method} ${route}.`);
  console.log("::warning::The token may not comment, as on a fork's pull request. The comparison is in the summary.");
  process.exit();
}

/** Anyone can write the marker, and could go on editing a comment of their own. */
async function earlierComment(page = 1) {
  const comments = await request("GET", `${PULL_REQUEST}/comments?per_page=${PAGE}&page=${page}`);
  const found = comments.find(({ user, body }) => user?.type === "Bot" && body?.startsWith(marker));
  return found ?? (comments.length === PAGE ? earlierComment(page + 1) : undefined);
}

const whole = fs.readFileSync(MARKDOWN, "utf8");
const cut = () =>
  `${whole.slice(0, whole.lastIndexOf("\n", LONGEST))}\n\n**Cut short.** The job's summary has the rest.\n`;
const body = `${marker}\n${whole.length > LONGEST ? cut() : whole}\nAs of ${HEAD}.\n`;
const earlier = await earlierComment();
await (earlier ? request("PATCH", `comments/${earlier.id}`, body) : request("POST", `${PULL_REQUEST}/comments`, body));
