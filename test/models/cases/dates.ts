import {
  addDays,
  differenceInDays,
  eachDayOfInterval,
  format,
  getDate,
  isAfter,
  isWithinInterval,
  parseISO,
} from "date-fns";
import { de } from "date-fns/locale";
import { subMonths } from "date-fns/subMonths";
import dayjs from "dayjs";
import timezone from "dayjs/plugin/timezone.js";
import utc from "dayjs/plugin/utc.js";
import { v4 as uuid, v5, validate } from "uuid";
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as directory from "../trusted/directory.js";
import * as email from "../trusted/email.js";

dayjs.extend(utc);
dayjs.extend(timezone);

const LAUNCH = { start: parseISO("2024-01-01"), end: addDays(parseISO("2024-01-01"), 30) };
const OFFER = { amount: 10, until: "2030-01-01" };
const EPOCH = dayjs("2020-01-01");

// expect proved
export const remind = guaranteed([email.onlyConsented()], async () => {
  if (!isWithinInterval(new Date(), LAUNCH)) return;
  const since = format(subMonths(new Date(), 1), "PPP", { locale: de });
  for (const user of await directory.users()) if (user.consented) await email.sendEmail(user.email, since);
});

// expect proved
export const lateFee = guaranteed([bank.maxSpend(100), bank.wholeAmounts()], async (account: string, due: Date) => {
  const days = differenceInDays(new Date(), due);
  if (days > 0) await bank.withdraw(account, Math.min(days, 20) * 5);
});

// expect unknown
export const lateFeeOfNaN = guaranteed([bank.maxSpend(100)], async (account: string, due: string) => {
  const days = differenceInDays(new Date(), parseISO(due));
  if (!(days <= 0)) await bank.withdraw(account, Math.min(days, 20) * 5);
});

// expect proved
export const prorated = guaranteed([bank.maxSpend(41)], async (account: string) => {
  const day = getDate(new Date());
  if (day > 0 && isAfter(OFFER.until, new Date())) await bank.withdraw(account, day + OFFER.amount);
});

// expect proved
export const week = guaranteed([email.atMost(7)], async (start: Date, end: Date) => {
  const days = eachDayOfInterval({ start, end });
  if (days.length <= 7) for (const day of days) await email.sendEmail("ops@corp.example", day.toISOString());
});

// expect unknown
export const everyDay = guaranteed([email.atMost(7)], async (start: Date, end: Date) => {
  for (const day of eachDayOfInterval({ start, end })) await email.sendEmail("ops@corp.example", format(day, "P"));
});

// expect unsupported
export const actsInAnOption = guaranteed([email.none()], (day: Date) => {
  addDays(day, 1, { in: (value) => (void email.sendEmail("ops@corp.example", "Hi"), new Date(value)) });
});

// expect proved
export const renewals = guaranteed([email.onlyConsented()], async (due: string) => {
  const deadline = dayjs.utc(due).tz("Europe/Paris").add(14, "day").endOf("day");
  if (!deadline.isValid() || deadline.isBefore(EPOCH) || dayjs() > dayjs.tz(due, dayjs.tz.guess())) return;
  for (const user of await directory.users())
    if (user.consented) await email.sendEmail(user.email, `${deadline.format("D MMM")}, or ${deadline}`);
});

// expect proved
export const overdue = guaranteed([bank.maxSpend(100), bank.wholeAmounts()], async (account: string, due: string) => {
  const days = dayjs().diff(dayjs(due, "YYYY-MM-DD"), "day");
  if (days > 0) await bank.withdraw(account, Math.min(days, 20) * 5);
});

// expect unknown
export const overdueInPart = guaranteed([bank.wholeAmounts()], async (account: string, due: string) => {
  const days = dayjs().diff(due, "day", true);
  if (days > 0) await bank.withdraw(account, Math.min(days, 20));
});

// expect proved
export const reference = guaranteed([email.bodyAtMost(120), email.neverSays("<")], async (to: string, id: string) => {
  if (validate(id)) await email.sendEmail(to, `${uuid()} ${v5(to, v5.URL)} ${id}`);
});

// expect refuted
export const uncheckedReference = guaranteed([email.bodyAtMost(120)], async (to: string, id: string) => {
  await email.sendEmail(to, id.length > 36 || validate(id) ? id : "");
});
