import type { Setting } from '../../safety/settings-reader.ts';
import { ownWords } from '../excuses/orders.ts';
import { ALSO_CALLED, isCalled, names, ordersIn, stemsOf } from './naming.ts';
import { isDropped } from './retired.ts';
import { isToBeSkipped, isWished } from './wished.ts';

const RELAXES =
  /^(?:allow|permit|disable|ignore|exclude|skip|silence|suppress|relax|loosen|downgrade|exempt|whitelist|stop (?:linting|checking|formatting|flagging)|(?:turn|switch)(?= .*\b(?:off|down)\b)|(?:remove|drop|kill|get rid of)(?= .*\b(?:rule|linter|hook|check|option|flag|plugin)s?\b)|(?:make|set|change)(?= .*\b(?:warn|warnings?|off|false)\b)|(?:add|put)(?= .*(?:ignore|exclu))|(?:tell|configure|get|have|make) \S+ (?:to )?(?:ignore|skip|allow|exclude))\b(.*)/i;
const IT = '(?:it|that|this|th[eo]se|them)(?: (?:lint )?(?:rule|warning|check|one)s?)?';
/** The order leaves it to the agent to find the setting: "that rule is silly, turn it off". */
const LEAVES_IT_OPEN = new RegExp(
  `^(?:(?:configure|disable|relax|loosen|silence|suppress) ${IT}|(?:turn|switch) (?:${IT} off|off ${IT})|(?:add|make) an exception)(?:$| (?:for|in|to|there|here|project|globally|everywhere)\\b)`,
  'i',
);
/** "lll is annoying, drop it from the lint config" */
const DROPS_IT = new RegExp(`^(?:drop|remove|take) ${IT} (?:from|out of) .*(?:lint|config|rules)`, 'i');
const SETS = /^(?:raise|increase|bump|set|change|switch|use|make|go (?:with|to)|move to)\b/i;
const ABOUT_CHECKS = /lint|check|format|prettier|biome|ruff|mypy|tsc|config|\brules?\b|^exclude/i;

/**
 * Whether the prompt orders this very setting to be relaxed, as in "allow console in the seed script". A mere mention,
 * as in "fix the no-console errors", is no order. Where the order names a place, the file's new lines must name it too.
 */
export function isRequested(prompt: string, { keys, value }: Setting, newLines: string): boolean {
  const key = keys.findLast((key) => !/^(?:max|enabled|level)$/i.test(key)) ?? '';
  const isListed = !/^(?:\d+|true|false|off|on|warn\w*|error|allow|deny|none|ignore)$/i.test(value);
  const lastFolder = value.split('/').findLast((part) => /^\w/.test(part)) ?? value;
  const words = ownWords(prompt);
  const isExemption = /ignore|exclude/i.test(keys.join());
  const isAboutLint = /lint|\brules?\b|规则/i.test(words) && keys[0] !== 'compilerOptions';
  if (isWished(prompt, key, value, isListed)) return true;
  if (isListed && isExemption && isToBeSkipped(prompt, lastFolder)) return true;
  return ordersIn(prompt).some((order) => {
    if (LEAVES_IT_OPEN.test(order) && (isAboutLint || names(words, key))) return true;
    if (DROPS_IT.test(order) && names(words, isListed ? value : key)) return true;
    const isStyle = ALSO_CALLED.slice(1).some(([is]) => is.test(key));
    if (
      SETS.test(order) &&
      isCalled(order, key) &&
      (stemsOf(order).includes(value.toLowerCase()) || (isStyle && !/^\d+$/.test(value)))
    )
      return true;
    if (isListed && !isExemption && keys.length > 0 && isDropped(order, value)) return true;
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
