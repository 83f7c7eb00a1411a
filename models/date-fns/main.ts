// No function changes a date that it is given. Results are arbitrary, since they depend on the time zone, and every
// number may be NaN, as it is for a date that does not parse.
import { anyBoolean, anyNumber, anyString, forget, keep, pure, standsFor } from "ts-surety/model";
import { someNumber, wholeOrNaN } from "../unknowns.js";
import { Locale } from "./opaque-locale.js";

standsFor({ "date-fns": ">=2.28 <5", "date-fns/*": ">=2.28 <5" }, { pure: ["intervalToDuration", "closestIndexTo"] });

/** The option `in` makes the dates, and a locale of the program's own is made of functions. */
function bringsCode(given: unknown): boolean {
  if (typeof given !== "object" || given === null || given instanceof Date || Array.isArray(given)) return false;
  const { in: context, locale } = given as { in?: unknown; locale?: unknown };
  return context !== undefined || (typeof locale === "object" && !Array.isArray(locale) && !(locale instanceof Locale));
}

function resultOf(args: unknown[], make: () => unknown): unknown {
  if (args.some(bringsCode)) return forget(...args);
  pure(...args);
  return make();
}

const anyDate = (): Date => new Date(anyNumber());

const date = (...args: unknown[]): unknown => resultOf(args, anyDate);
const dates = (...args: unknown[]): unknown => resultOf(args, () => Array.from({ length: anyNumber() }, anyDate));
const text = (...args: unknown[]): unknown => resultOf(args, () => anyString());
const answer = (...args: unknown[]): unknown => resultOf(args, () => anyBoolean());
const whole = (...args: unknown[]): unknown => resultOf(args, () => Math.trunc(anyNumber()));
const within = (least: number, most: number, args: unknown[]): unknown => resultOf(args, () => wholeOrNaN(least, most));

export const getDay = (...args: unknown[]): unknown => within(0, 6, args);
export const getISODay = (...args: unknown[]): unknown => within(1, 7, args);
export const getDate = (...args: unknown[]): unknown => within(1, 31, args);
export const getMonth = (...args: unknown[]): unknown => within(0, 11, args);
export const getQuarter = (...args: unknown[]): unknown => within(1, 4, args);
export const getHours = (...args: unknown[]): unknown => within(0, 23, args);
export const getMinutes = (...args: unknown[]): unknown => within(0, 59, args);
export const getSeconds = (...args: unknown[]): unknown => within(0, 59, args);
export const getDaysInMonth = (...args: unknown[]): unknown => within(28, 31, args);

export const getTime = (given: unknown): number =>
  given instanceof Date ? given.getTime() : Math.trunc(someNumber(given));

export const differenceInMilliseconds = (later: unknown, earlier: unknown): number => getTime(later) - getTime(earlier);
export const isValid = (given: unknown): boolean =>
  given instanceof Date ? !Number.isNaN(given.getTime()) : anyBoolean();
export const isAfter = (a: unknown, b: unknown): boolean => getTime(a) > getTime(b);
export const isBefore = (a: unknown, b: unknown): boolean => getTime(a) < getTime(b);
export const isEqual = (a: unknown, b: unknown): boolean => getTime(a) === getTime(b);
export const compareAsc = (a: unknown, b: unknown): number => Math.sign(getTime(a) - getTime(b));
export const compareDesc = (a: unknown, b: unknown): number => Math.sign(getTime(b) - getTime(a));
export const isDate = (given: unknown): boolean => given instanceof Date || (typeof given === "object" && anyBoolean());

export const closestTo = (...args: unknown[]): unknown => resultOf(args, () => (anyBoolean() ? anyDate() : undefined));
export const interval = (...args: unknown[]): unknown => resultOf(args, () => ({ start: anyDate(), end: anyDate() }));
export const setDefaultOptions = (options: unknown): void => void keep(options);

// prettier-ignore
export {
  date as add, date as addBusinessDays, date as addDays, date as addHours, date as addISOWeekYears,
  date as addMilliseconds, date as addMinutes, date as addMonths, date as addQuarters, date as addSeconds,
  date as addWeeks, date as addYears, date as clamp, date as endOfDay, date as endOfDecade, date as endOfHour,
  date as endOfISOWeek, date as endOfISOWeekYear, date as endOfMinute, date as endOfMonth, date as endOfQuarter,
  date as endOfSecond, date as endOfToday, date as endOfTomorrow, date as endOfWeek, date as endOfYear,
  date as endOfYesterday, date as fromUnixTime, date as lastDayOfDecade, date as lastDayOfISOWeek,
  date as lastDayOfISOWeekYear, date as lastDayOfMonth, date as lastDayOfQuarter, date as lastDayOfWeek,
  date as lastDayOfYear, date as max, date as min, date as nextDay, date as nextFriday, date as nextMonday,
  date as nextSaturday, date as nextSunday, date as nextThursday, date as nextTuesday, date as nextWednesday,
  date as parse, date as parseISO, date as parseJSON, date as previousDay, date as previousFriday,
  date as previousMonday, date as previousSaturday, date as previousSunday, date as previousThursday,
  date as previousTuesday, date as previousWednesday, date as roundToNearestHours, date as roundToNearestMinutes,
  date as set, date as setDate, date as setDay, date as setDayOfYear, date as setHours, date as setISODay,
  date as setISOWeek, date as setISOWeekYear, date as setMilliseconds, date as setMinutes, date as setMonth,
  date as setQuarter, date as setSeconds, date as setWeek, date as setWeekYear, date as setYear, date as startOfDay,
  date as startOfDecade, date as startOfHour, date as startOfISOWeek, date as startOfISOWeekYear, date as startOfMinute,
  date as startOfMonth, date as startOfQuarter, date as startOfSecond, date as startOfToday, date as startOfTomorrow,
  date as startOfWeek, date as startOfWeekYear, date as startOfYear, date as startOfYesterday, date as sub,
  date as subBusinessDays, date as subDays, date as subHours, date as subISOWeekYears, date as subMilliseconds,
  date as subMinutes, date as subMonths, date as subQuarters, date as subSeconds, date as subWeeks, date as subYears,
  date as toDate,

  dates as eachDayOfInterval, dates as eachHourOfInterval, dates as eachMinuteOfInterval, dates as eachMonthOfInterval,
  dates as eachQuarterOfInterval, dates as eachWeekOfInterval, dates as eachWeekendOfInterval,
  dates as eachWeekendOfMonth, dates as eachWeekendOfYear, dates as eachYearOfInterval,

  text as formatDate, text as format, text as formatDistance, text as formatDistanceStrict, text as formatDistanceToNow,
  text as formatDistanceToNowStrict, text as formatDuration, text as formatISO, text as formatISO9075,
  text as formatISODuration, text as formatRFC3339, text as formatRFC7231, text as formatRelative, text as intlFormat,
  text as intlFormatDistance, text as lightFormat,

  answer as areIntervalsOverlapping, answer as isExists, answer as isFirstDayOfMonth, answer as isFriday,
  answer as isFuture, answer as isLastDayOfMonth, answer as isLeapYear, answer as isMatch, answer as isMonday,
  answer as isPast, answer as isSameDay, answer as isSameHour, answer as isSameISOWeek, answer as isSameISOWeekYear,
  answer as isSameMinute, answer as isSameMonth, answer as isSameQuarter, answer as isSameSecond, answer as isSameWeek,
  answer as isSameYear, answer as isSaturday, answer as isSunday, answer as isThisHour, answer as isThisISOWeek,
  answer as isThisMinute, answer as isThisMonth, answer as isThisQuarter, answer as isThisSecond, answer as isThisWeek,
  answer as isThisYear, answer as isThursday, answer as isToday, answer as isTomorrow, answer as isTuesday,
  answer as isWednesday, answer as isWeekend, answer as isWithinInterval, answer as isYesterday,

  whole as differenceInBusinessDays, whole as differenceInCalendarDays, whole as differenceInCalendarISOWeekYears,
  whole as differenceInCalendarISOWeeks, whole as differenceInCalendarMonths, whole as differenceInCalendarQuarters,
  whole as differenceInCalendarWeeks, whole as differenceInCalendarYears, whole as differenceInDays,
  whole as differenceInHours, whole as differenceInISOWeekYears, whole as differenceInMinutes,
  whole as differenceInMonths, whole as differenceInQuarters, whole as differenceInSeconds, whole as differenceInWeeks,
  whole as differenceInYears, whole as getDayOfYear, whole as getDaysInYear, whole as getDecade, whole as getISOWeek,
  whole as getISOWeekYear, whole as getISOWeeksInYear, whole as getMilliseconds, whole as getOverlappingDaysInIntervals,
  whole as getUnixTime, whole as getWeek, whole as getWeekOfMonth, whole as getWeekYear, whole as getWeeksInMonth,
  whole as getYear,

  someNumber as daysToWeeks, someNumber as hoursToMilliseconds, someNumber as hoursToMinutes,
  someNumber as hoursToSeconds, someNumber as milliseconds, someNumber as millisecondsToHours,
  someNumber as millisecondsToMinutes, someNumber as millisecondsToSeconds, someNumber as minutesToHours,
  someNumber as minutesToMilliseconds, someNumber as minutesToSeconds, someNumber as monthsToQuarters,
  someNumber as monthsToYears, someNumber as quartersToMonths, someNumber as quartersToYears,
  someNumber as secondsToHours, someNumber as secondsToMilliseconds, someNumber as secondsToMinutes,
  someNumber as weeksToDays, someNumber as yearsToDays, someNumber as yearsToMonths, someNumber as yearsToQuarters,
};
