// Every answer is arbitrary, since it depends on the time zone, and every number may be NaN, as it is for a date that
// does not parse. So a day needs no state, and the model also holds with the plugins that change how one behaves.
import { anyBoolean, anyNumber, handOver, keep, standsFor, withMembers } from "ts-surety/model";
import { someAnswer, someNumber, someText, wholeOrNaN } from "../unknowns.js";

standsFor(
  { dayjs: "^1.10" },
  { harmless: ["duration", "guess", "isDuration", "localeData", "max", "min", "months*", "setDefault", "weekdays*"] },
);

type Args = unknown[];

function someDay(...args: Args): Dayjs {
  someNumber(...args);
  return new Dayjs();
}

/** A getter, which is a setter if it is given a value. */
const field = (value: unknown, least = -Infinity, most = Infinity): unknown =>
  value === undefined ? wholeOrNaN(least, most) : someDay(value);

// prettier-ignore
class Dayjs {
  clone(): Dayjs { return new Dayjs(); }
  add(...args: Args): Dayjs { return someDay(...args); }
  subtract(...args: Args): Dayjs { return someDay(...args); }
  set(...args: Args): Dayjs { return someDay(...args); }
  startOf(...args: Args): Dayjs { return someDay(...args); }
  endOf(...args: Args): Dayjs { return someDay(...args); }

  isValid(): boolean { return anyBoolean(); }
  isBefore(...args: Args): boolean { return someAnswer(...args); }
  isAfter(...args: Args): boolean { return someAnswer(...args); }
  isSame(...args: Args): boolean { return someAnswer(...args); }

  year(value?: unknown): unknown { return field(value); }
  month(value?: unknown): unknown { return field(value, 0, 11); }
  date(value?: unknown): unknown { return field(value, 1, 31); }
  day(value?: unknown): unknown { return field(value, 0, 6); }
  hour(value?: unknown): unknown { return field(value, 0, 23); }
  minute(value?: unknown): unknown { return field(value, 0, 59); }
  second(value?: unknown): unknown { return field(value, 0, 59); }
  millisecond(value?: unknown): unknown { return field(value, 0, 999); }
  daysInMonth(): number { return wholeOrNaN(28, 31); }
  get(unit: unknown): number { return someNumber(unit); }
  utcOffset(value?: unknown): unknown { return value === undefined ? anyNumber() : someDay(value); }

  valueOf(): number { return anyNumber(); }
  unix(): number { return Math.floor(anyNumber()); }
  toDate(): Date { return new Date(anyNumber()); }
  toISOString(): string { return this.toDate().toISOString(); }
  toJSON(): string | null { return anyBoolean() ? this.toISOString() : null; }
  toString(): string { return someText(); }
  format(...args: Args): string { return someText(...args); }

  diff(other?: unknown, unit?: unknown, asFraction?: unknown): number {
    const difference = someNumber(other, unit);
    return asFraction ? difference : Math.trunc(difference);
  }
  locale(name?: unknown, parts?: unknown): unknown {
    if (typeof name === "object" || parts) keep(name, parts);
    return name ? someDay() : someText();
  }

  // ---- From plugins. Without its plugin, each of these throws.

  utc(...args: Args): Dayjs { return someDay(...args); }
  local(): Dayjs { return someDay(); }
  tz(...args: Args): Dayjs { return someDay(...args); }
  isBetween(...args: Args): boolean { return someAnswer(...args); }
  isSameOrAfter(...args: Args): boolean { return someAnswer(...args); }
  isSameOrBefore(...args: Args): boolean { return someAnswer(...args); }
  isToday(): boolean { return someAnswer(); }
  isTomorrow(): boolean { return someAnswer(); }
  isYesterday(): boolean { return someAnswer(); }
  isLeapYear(): boolean { return someAnswer(); }
  from(...args: Args): string { return someText(...args); }
  to(...args: Args): string { return someText(...args); }
  fromNow(...args: Args): string { return someText(...args); }
  toNow(...args: Args): string { return someText(...args); }
  quarter(value?: unknown): unknown { return fromPlugin(value); }
  week(value?: unknown): unknown { return fromPlugin(value); }
  isoWeek(value?: unknown): unknown { return fromPlugin(value); }
  isoWeekday(value?: unknown): unknown { return fromPlugin(value); }
  dayOfYear(value?: unknown): unknown { return fromPlugin(value); }
}

const fromPlugin = (value: unknown): unknown => (value === undefined || value === null ? someNumber() : someDay(value));

export default function dayjs(given?: unknown, format?: unknown, ...more: Args): Dayjs {
  // It takes any object there for its options, even a list of formats, and writes to it.
  if (typeof format === "object") handOver(format, given);
  return someDay(given, format, ...more);
}

// prettier-ignore
class Zones {
  static guess(): string { return someText(); }
  static setDefault(zone?: unknown): void { someText(zone); }
}

export const tz = withMembers((...args: Args) => someDay(...args), Zones);
export const utc = (...args: Args): Dayjs => dayjs(...args);
export const locale = (...args: Args): unknown => keep(...args);
export const isDayjs = (value: unknown): boolean =>
  value instanceof Dayjs || (typeof value === "object" && anyBoolean());

/** What a plugin of the program's own does to the class is then seen. */
export function extend(plugin: (...args: Args) => void, options?: unknown): typeof dayjs {
  plugin(options, Dayjs, dayjs);
  return dayjs;
}

export { locale as updateLocale, someDay as unix };
