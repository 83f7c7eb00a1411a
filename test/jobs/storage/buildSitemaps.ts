import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";
import * as storage from "../trusted/storage.js";

const PER_FILE = 200;
const MAX_FILES = 4;

function xml(tag: string, urls: string[]): string {
  return `<${tag}>${urls.map((url) => `<loc>${encodeURI(url)}</loc>`).join("")}</${tag}>`;
}

// expect proved
export const buildSitemaps = guaranteed(
  [storage.writesAtMost(MAX_FILES), storage.writesUnder("public/sitemap"), storage.removesAtMost(0)],
  async () => {
    const articles = await database.select("articles", { afterId: 0, limit: 1000 });
    const urls = articles.map(({ id, fields }) => `https://acme.example/${fields.slug ?? id}`);
    const files = Math.min(Math.ceil(urls.length / PER_FILE), MAX_FILES - 1);

    const names = Array.from({ length: files }, (_, n) => `public/sitemap-${n}.xml`);
    await Promise.all(
      names.map((name, n) =>
        storage.write(name, xml("urlset", urls.slice(n * PER_FILE, (n + 1) * PER_FILE)), { acl: "public" }),
      ),
    );
    await storage.write("public/sitemap.xml", xml("sitemapindex", names), { acl: "public" });
    return names;
  },
);
