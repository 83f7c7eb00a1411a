import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const TRANSLATED = ["en", "de", "fr", "es"];

function templateFor(member: m.Member): string {
  const language = member.locale?.slice(0, 2).toLowerCase() ?? "en";
  return `terms-update.${TRANSLATED.includes(language) ? language : "en"}`;
}

// expect proved
export const termsUpdate = guaranteed(
  (tenant) => [m.notifiesMembers(["owner", "admin", "finance", "staff"]), m.scopedTo(tenant)],
  async (tenant: string, terms: { version: string; effectiveOn: string }) => {
    let notified = 0;
    let cursor: string | undefined;

    while (true) {
      const page = await m.listMembers(tenant, cursor);
      const active = page.items.filter((member) => member.active);

      await Promise.all(
        active.map((member) =>
          m.sendNotice({
            tenant,
            to: member.email,
            template: templateFor(member),
            data: { version: terms.version, effectiveOn: terms.effectiveOn },
          }),
        ),
      );
      notified += active.length;

      if (!page.next) break;
      cursor = page.next;
    }

    await m.audit({ tenant, action: "terms.announced", subject: terms.version, detail: `${notified} members` });
    return notified;
  },
);
