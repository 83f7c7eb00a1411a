import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

interface Post {
  title: string;
  paragraphs: string[];
  draft?: boolean;
}

const slugify = (title: string) =>
  title
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");

const escapeHtml = (text: string) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

function render({ title, paragraphs }: Post): string {
  return `<h1>${escapeHtml(title)}</h1>\n` + paragraphs.map((text) => `<p>${escapeHtml(text)}</p>`).join("\n");
}

// expect proved
export const publishBlogPosts = guaranteed(
  [storage.writesUnder("site/blog/"), storage.noTraversal()],
  async (posts: Post[]) => {
    const options = { acl: "public", contentType: "text/html" } as const;
    const links: string[] = [];
    for (const post of posts) {
      if (post.draft) continue;
      const slug = slugify(post.title) || "untitled";
      await storage.write(`site/blog/${slug}/index.html`, render(post), options);
      links.push(`<li><a href="${slug}/">${escapeHtml(post.title)}</a></li>`);
    }
    await storage.write("site/blog/index.html", `<ul>${links.join("")}</ul>`, options);
    return links.length;
  },
);
