import { DAY_MS } from '../../base/time.ts';

/** Whole days since the epoch, both ends included. */
export interface DayRange {
  first: number;
  last: number;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH =
  '(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|' +
  'oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\b\\.?';
const DAY = '(?<day>[0-3]?\\d)(?:st|nd|rd|th)?\\b';
const YEAR = '(?<year>(?:19|20)\\d\\d)';
const patterns = (...sources: string[]) => sources.map((source) => new RegExp(source, 'i'));

const FULL_DATES = patterns(
  `\\b${YEAR}[-/.](?<month>[01]?\\d)[-/.](?<day>[0-3]?\\d)(?!\\d)`,
  `\\b${DAY}(?: of)? ?${MONTH},? ?${YEAR}\\b`,
  `\\b${MONTH} ${DAY},? ?${YEAR}\\b`,
  `${YEAR} ?年 ?(?<month>[01]?\\d) ?月 ?(?<day>[0-3]?\\d) ?[日号]`,
);
const PARTIAL_DATES = patterns(
  `\\b${MONTH},?(?: of)? ${YEAR}\\b`,
  `${YEAR} ?年 ?(?<month>[01]?\\d) ?月`,
  `\\b${YEAR}-(?<month>[01]\\d)\\b`,
  `\\b${DAY}(?: of)? ${MONTH}`,
  `\\b${MONTH} ${DAY}`,
  '(?<month>[01]?\\d) ?月(?: ?(?<day>[0-3]?\\d) ?[日号])?',
  `\\b(?:in|during|of|since|last|early|late|mid)[ -]${MONTH}`,
  `(?<=\\b(?:in|during|of|since|spring|summer|fall|autumn|winter) )${YEAR}\\b`,
  `${YEAR} ?年`,
);
/** Phrases for a span that ends near today, as days back to its start and to its end. */
const RELATIVE_DATES: [RegExp, number, number][] = [
  [/\btoday\b|今天/i, 0, 0],
  [/\byesterday\b|昨天/i, 1, 1],
  [/\bthis week\b|本周|这周/i, 6, 0],
  [/\blast week\b|上周|上个?星期/i, 13, 1],
  [/\bthis month\b|本月|这个月/i, 30, 0],
  [/\blast month\b|上个?月/i, 61, 1],
];
/** Compiling the patterns takes longer than most searches. */
const MAY_NAME_A_DAY = new RegExp(`\\d|\\b(?:${MONTHS.join('|')})`, 'i');
const MAY_BE_RELATIVE = /day|week|month|[天周期月]/i;
const MAX_RANGES = 30;
const WEEKDAYS = ['thursday', 'friday', 'saturday', 'sunday', 'monday', 'tuesday', 'wednesday'];

/** The day that a text is dated, in its title or opening words. */
export function statedDay(text: string): number | undefined {
  const [first] = FULL_DATES.flatMap((pattern) => {
    const found = pattern.exec(text);
    return found?.groups ? [{ at: found.index, groups: found.groups }] : [];
  }).sort((a, b) => a.at - b.at);
  return first && rangeOf(first.groups, Number(first.groups.year))?.first;
}

export function withoutDates(text: string): string {
  return FULL_DATES.reduce((rest, pattern) => rest.replace(pattern, ' '), text);
}

/** The days that a query asks about. With no year, every year counts. */
export function askedDays(query: string, now: number): DayRange[] {
  const ranges: DayRange[] = [];
  let rest = query;
  const thisYear = new Date(now).getUTCFullYear();
  for (const pattern of MAY_NAME_A_DAY.test(query) ? [...FULL_DATES, ...PARTIAL_DATES] : []) {
    for (let found = pattern.exec(rest); found?.groups && ranges.length < MAX_RANGES; found = pattern.exec(rest)) {
      const { groups } = found;
      const years = groups.year ? [Number(groups.year)] : Array.from({ length: 10 }, (_, back) => thisYear - back);
      ranges.push(...years.flatMap((year) => rangeOf(groups, year) ?? []));
      rest = rest.replace(found[0], ' ');
    }
  }
  if (ranges.length > 0 || !MAY_BE_RELATIVE.test(query)) return ranges;
  const today = Math.floor(now / DAY_MS);
  const [, from, to] = RELATIVE_DATES.find(([pattern]) => pattern.test(query)) ?? [];
  if (from !== undefined && to !== undefined) return [{ first: today - from, last: today - to }];
  const weekday = WEEKDAYS.findIndex((name) => new RegExp(`\\b(?:on|last) ${name}\\b`, 'i').test(query));
  const day = today - ((today - weekday) % 7);
  return weekday < 0 ? [] : [{ first: day, last: day }];
}

function rangeOf({ month, day }: Record<string, string | undefined>, year: number): DayRange | undefined {
  const at = (monthIndex: number, date: number) => Date.UTC(year, monthIndex, date) / DAY_MS;
  if (month === undefined) return { first: at(0, 1), last: at(12, 0) };
  const index = /\d/.test(month) ? Number(month) - 1 : MONTHS.indexOf(month.slice(0, 3).toLowerCase());
  if (index < 0 || index > 11) return undefined;
  if (day === undefined) return { first: at(index, 1), last: at(index + 1, 0) };
  return { first: at(index, Number(day)), last: at(index, Number(day)) };
}
