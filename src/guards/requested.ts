import path from 'node:path';
import type { Setting } from '../safety/settings-reader.ts';
import { clausesOf, ownWords } from './excuses/orders.ts';
import { wishesIn } from './excuses/wishes.ts';

const RELAXES =
  /^(?:allow|permit|disable|ignore|exclude|skip|silence|suppress|relax|loosen|downgrade|exempt|whitelist|stop (?:linting|checking|formatting|flagging)|(?:turn|switch)(?= .*\b(?:off|down)\b)|(?:remove|drop|kill|get rid of)(?= .*\b(?:rule|linter|hook|check|option|flag|plugin)s?\b)|(?:make|set|change)(?= .*\b(?:warn|warnings?|off|false)\b)|(?:add|put)(?= .*(?:ignore|exclu))|(?:tell|configure|get|have|make) \S+ (?:to )?(?:ignore|skip|allow|exclude))\b(.*)/i;
const IT = '(?:it|that|this|th[eo]se|them)(?: (?:lint )?(?:rule|warning|check|one)s?)?';
/** The order leaves it to the agent to find the setting: "that rule is silly, turn it off". */
const LEAVES_IT_OPEN = new RegExp(
  `^(?:(?:configure|disable|relax|loosen|silence|suppress) ${IT}|(?:turn|switch) (?:${IT} off|off ${IT})|(?:add|make) an exception)(?:$| (?:for|in|to|there|here|project|globally|everywhere)\\b)`,
  'i',
);
/** "ESLint shouldn't complain about console in scripts/". Without a place, that may as well ask for the code to be fixed. */
const NO_COMPLAINTS =
  /\b(?:\w+ (?:should ?n['’o]?t|must not|needs? to stop)|(?:make|tell) \w+ (?:to )?(?:stop|not(?: to)?)|do ?n['’o]?t(?: (?:want|let) \w+(?: to)?)?) (?:complain|warn|nag|flag|report)\w* (?:about |on )?(?=[^.,\n]{1,60} (?:in|under) (?!(?:the |this )?(?:repo|project)))/gi;
/** "lll is annoying, drop it from the lint config" */
const DROPS_IT = new RegExp(`^(?:drop|remove|take) ${IT} (?:from|out of) .*(?:lint|config|rules)`, 'i');
const SETS = /^(?:raise|increase|bump|set|change|switch|use|make|go (?:with|to)|move to)\b/i;
const REPLACES = /^(?:replace|swap|migrate|move|switch|convert|port|upgrade|consolidate|merge)\b|迁移|替换|换成/i;
const SUCCESSORS: [name: string, takesOverFrom: RegExp][] = [
  ['biome', /^(?:eslint|prettier)$/],
  ['oxlint', /^eslint$/],
  ['ruff', /^(?:flake8|black|isort|pylint|pycodestyle)$/],
];
const ABOUT_CHECKS = /lint|check|format|prettier|biome|ruff|mypy|tsc|config|\brules?\b|^exclude/i;
const DROPS = /^(?:remove|drop|delete|uninstall|get rid of)(?: the| our)?(?: old| unused)? (.*)/i;
/** Words in a rule's name that do not tell it from others. */
const FILLER = /^(?:no|allow|disallow|use|prefer|explicit|max|ts|js|py)$/;
/** What people call a formatter's options, and the limits of a line. */
const ALSO_CALLED: [key: RegExp, words: RegExp][] = [
  [
    /(?:line|print|column).?(?:len|width|limit)|max.?(?:width|len)/i,
    /\b(?:lines?|width|col(?:umn)?s?|char(?:acter)?s)\b|行宽|行长|[每单一]行|\d ?(?:列|个?字符)/i,
  ],
  [/indent|tab/i, /\b(?:indent\w*|tabs?|spaces)\b/i],
  [/quote/i, /\bquotes?\b/i],
  [/^semi/i, /\bsemi(?:-?colons?|s)?\b/i],
];

const stemsOf = (text: string): string[] =>
  (
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  ).map((word) => word.replace(/(?<=\w\w)s$/, '').replace(/^variable$/, 'var'));

function names(text: string, name: string): boolean {
  const wanted = stemsOf(name).filter((word) => !FILLER.test(word));
  return wanted.length > 0 && wanted.every((word) => stemsOf(text).includes(word));
}

const isCalled = (text: string, key: string) =>
  names(text, key) || ALSO_CALLED.some(([is, words]) => is.test(key) && words.test(text));

const CHANGES_TO =
  /\b(?:set|raise|increase|bump|change|switch|use|make|go(?:ing)? with|move|widen|allow|up|update|should be)\b|->|→|=|[改调设放提抬换用加]|给到|统一|允许/i;
const ONLY_A_NUMBER = /^(?:\w+ ){1,2}(?:it|that|with|to|limit) (?:to )?\d+$|^[\u4e00-\u9fff]{1,4} ?\d+ ?吧?$/i;
const TURNS_OFF =
  /\b(?:off|disable)\b|(?:->|→|=|to|[成为]) ?0\b|(?<![开相有])关(?![于系键心注联])|[禁停]用|禁[掉了]|[去拿]掉|取消|忽略|排除|允许/i;
/** The rule stays on elsewhere, or it is what the rule reports that is to go. */
const IN_PART =
  /\b(?:only|just|for|in|under|errors?|warnings?|comments?|lines?)\b|[只仅]|目录|文件|注释|第 ?\d|报的|报错|那几/i;
const SOME_RULE = /\b[a-z]+(?:[-/][a-z]+)+\b|\b[A-Z]+\d{2,}\b/;
const THAT_RULE =
  /[这那该][条个些]?规则|^[嗯那就直接给我先]*(?:关[掉了闭吧]*|[禁拿去]掉|off)吧?$|^(?:shut|turn|switch|flip) it off\b/i;

/** A new limit that the prompt gives in figures, or a rule that it wants off everywhere. */
function isWished(prompt: string, key: string, value: string, isListed: boolean): boolean {
  const words = ownWords(prompt);
  const wishes = wishesIn(prompt);
  if (/^\d{2,}$/.test(value)) {
    const isTopic = isCalled(words, key) || /lint|规则/i.test(words);
    return wishes.some(
      (wish) => stemsOf(wish).includes(value) && CHANGES_TO.test(wish) && (isTopic || ONLY_A_NUMBER.test(wish)),
    );
  }
  const rule = isListed ? value : key.replace(/.*\//, '');
  return wishes.some((wish) => {
    if (
      !TURNS_OFF.test(wish) ||
      IN_PART.test(wish.replace(/(?:from|从) ?error|配置文件|\bin (?:\w+ ){0,2}config/i, ''))
    )
      return false;
    if (SOME_RULE.test(wish)) return SOME_RULE.test(rule) && names(wish, rule);
    if (THAT_RULE.test(wish))
      return SOME_RULE.test(words) ? names(words, rule) : /规则/.test(words) && SOME_RULE.test(rule);
    return /[\u4e00-\u9fff]/.test(wish) && /lint|规则|配置|检查/i.test(words) && names(wish.toLowerCase(), rule);
  });
}

const ordersIn = (prompt: string) =>
  clausesOf(prompt.replace(NO_COMPLAINTS, 'allow ')).flatMap(({ text, conditional }) => (conditional ? [] : text));

/**
 * Whether the prompt orders this very setting to be relaxed, as in "allow console in the seed script". A mere mention,
 * as in "fix the no-console errors", is no order. Where the order names a place, the file's new lines must name it too.
 */
export function isRequested(prompt: string, { keys, value }: Setting, newLines: string): boolean {
  const key = keys.findLast((key) => !/^(?:max|enabled|level)$/i.test(key)) ?? '';
  const isListed = !/^(?:\d+|true|false|off|on|warn\w*|error|allow|deny|none|ignore)$/i.test(value);
  const lastFolder = value.split('/').findLast((part) => /^\w/.test(part)) ?? value;
  const isAboutLint = /lint|\brules?\b|规则/i.test(ownWords(prompt)) && keys[0] !== 'compilerOptions';
  if (isWished(prompt, key, value, isListed)) return true;
  return ordersIn(prompt).some((order) => {
    if (LEAVES_IT_OPEN.test(order) && (isAboutLint || names(ownWords(prompt), key))) return true;
    if (DROPS_IT.test(order) && names(ownWords(prompt), isListed ? value : key)) return true;
    const isStyle = ALSO_CALLED.slice(1).some(([is]) => is.test(key));
    if (
      SETS.test(order) &&
      isCalled(order, key) &&
      (stemsOf(order).includes(value.toLowerCase()) || (isStyle && !/^\d+$/.test(value)))
    )
      return true;
    if (isListed && !/ignore|exclude/i.test(keys.join()) && keys.length > 0 && isDropped(order, value)) return true;
    const relaxed = RELAXES.exec(order);
    if (!relaxed) return false;
    const [what = '', where] = (relaxed[1] ?? order).split(/ (?:in|for|under|on) /);
    // "Skip the tests" names a folder too, and is not about a linter.
    const namesValue = isListed && names(what, lastFolder) && (/^[A-Z]+\d+$/.test(value) || ABOUT_CHECKS.test(order));
    if (!names(what, key.replace(/.*\//, '')) && !namesValue) return false;
    if (!where || /config|eslint|biome|project|repo|now|\.(?:toml|json|ya?ml)|lint|ruff|mypy|prettier/i.test(where))
      return true;
    return stemsOf(where).some((word) => word.length > 2 && stemsOf(newLines).includes(word));
  });
}

/** As in "replace flake8 with ruff" or "drop prettier". "Remove the eslint warnings" is another matter. */
function isDropped(order: string, tool: string): boolean {
  const dropped = DROPS.exec(order)?.[1]?.replace(/\bconfig\w*|\bfiles?\b| (?:from|since|because) .*/gi, '');
  if (dropped !== undefined)
    return dropped
      .split(/ and /)
      .some((one) => stemsOf(one).length <= 2 && names(one, tool) && !/warning|error|comment/i.test(one));
  const [, left] = /\b(?:from|instead of|in place of) (.+?)(?: to .*)?$/i.exec(order) ?? [];
  const [, old = '', next = ''] = /^(.*?)(?: (?:with|to|for|over to) (.*))?$/i.exec(order) ?? [];
  if (left !== undefined && (REPLACES.test(order) || !/\bfrom\b/.test(order))) return names(left, tool);
  const isSucceeded = SUCCESSORS.some(([name, takesOverFrom]) => names(next, name) && takesOverFrom.test(tool));
  const isRenewed = names(next, tool) && /\d|flat|latest|new/i.test(next);
  return REPLACES.test(order) && ((names(old, tool) && !/warning|error/i.test(old)) || isSucceeded || isRenewed);
}

/** The tool that a file configures: `eslint` for `.eslintrc.json`. */
export const toolOf = (file: string) =>
  /[a-z\d-]+/.exec(path.basename(file).toLowerCase())?.[0]?.replace(/(?:rc|ignore)$/, '') ?? '';

/** Whether the prompt orders a move away from the tool that this file configures, or to another form of its settings. */
export function isRetired(prompt: string, file: string): boolean {
  return ordersIn(prompt).some((order) => isDropped(order, toolOf(file)) || isDropped(order, path.basename(file)));
}
