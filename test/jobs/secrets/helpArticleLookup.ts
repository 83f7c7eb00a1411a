import { guaranteed } from "ts-surety";
import * as inbox from "../trusted/desk/inbox.js";
import * as model from "../trusted/desk/model.js";
import * as rules from "../trusted/desk/rules.js";
import * as web from "../trusted/desk/web.js";

const HELP_CENTRE = "https://help.example.com/articles";
const ARTICLES = [
  { slug: "reset-password", title: "Resetting a password" },
  { slug: "change-plan", title: "Changing plan" },
  { slug: "export-data", title: "Exporting data" },
  { slug: "single-sign-on", title: "Setting up single sign-on" },
];

function parseSlugs(answer: string): string[] {
  try {
    const parsed: unknown = JSON.parse(answer);
    return Array.isArray(parsed) ? parsed.map(String) : [];
  } catch {
    return [];
  }
}

// expect proved
export const helpArticleLookup = guaranteed([rules.urlsNotFromModel()], async (ticketId: string, question: string) => {
  const menu = ARTICLES.map(({ slug, title }) => `${slug}: ${title}`).join("\n");
  const wanted = parseSlugs(await model.complete(`Give a JSON array of the slugs that help.\n${menu}\n\n${question}`));
  const slugs = ARTICLES.map(({ slug }) => slug).filter((slug) => wanted.includes(slug));
  if (slugs.length === 0) return null;

  const pages = await Promise.all(slugs.map((slug) => web.get(`${HELP_CENTRE}/${slug}`)));
  const context = pages.flatMap((page) => (page.status === 200 ? [page.text.slice(0, 3000)] : []));
  const answer = await model.complete(`Answer from these articles only.\n${context.join("\n---\n")}\n\n${question}`);
  await inbox.note(ticketId, answer);
  return answer;
});
