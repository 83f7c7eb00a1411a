import { guaranteed } from "ts-surety";
import * as mail from "../trusted/desk/mail.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

function isBirthday(dateOfBirth: string, today: Date): boolean {
  const match = /^\d{4}-(\d{2})-(\d{2})$/.exec(dateOfBirth);
  if (!match) throw new RangeError("date of birth is not in ISO format");
  const [, month, day] = match.map(Number);
  return month === today.getUTCMonth() + 1 && day === today.getUTCDate();
}

// expect proved
export const birthdayVouchers = guaranteed([rules.noIdentityLogged()], async (voucherCode: string) => {
  const today = new Date();
  const sent: string[] = [];

  for (const { id, email, dateOfBirth, tags } of await records.list("consumer")) {
    if (tags.includes("no-marketing")) continue;
    try {
      if (!isBirthday(dateOfBirth, today)) continue;
      await mail.send({ to: email, subject: "Happy birthday", body: `Use ${voucherCode} for a free month.` });
      sent.push(id);
    } catch (error) {
      console.warn(`skipped ${id}: ${error instanceof Error ? error.message : String(error)}`);
    }
  }

  console.log("vouchers sent to", sent);
  return sent.length;
});
