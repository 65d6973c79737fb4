// A linter or formatter that the user has told the agent to drop or replace.
import path from 'node:path';
import { type Act, NEGATION } from './acts.ts';
import type { Orders } from './index.ts';
import { anyOf, stemsOf, words } from './words.ts';

const REPLACES = words(
  'replace|swap|migrat(?:e|ing)|mov(?:e|ing)|switch(?:ing)?|convert|port|upgrade|consolidate|merge|fold|instead of|in place of',
  '迁移?[到至]|替[换代]|换[成到用]|改[成用]|代替|取代|[合并挪][到进]|合并',
);
/** What is left behind, and what takes its place. */
const FROM = words('from|instead of|in place of|off(?: of)?', '替代|代替|取代');
const TO = words('with|to|into|for', '迁移?[到至]|替?换[成到用为]|改[成用]|[合并挪][到进]');
const SUCCESSORS: [name: string, takesOverFrom: RegExp][] = [
  ['biome', /^(?:eslint|prettier)$/],
  ['oxlint', /^eslint$/],
  ['ruff', /^(?:flake8|black|isort|pylint|pycodestyle)$/],
];
const CONFIG = new RegExp(
  `\\s*${anyOf('(?:config\\w*|rc|ini)(?: files?)?|files?|setup|stuff', '的?配置(?:文件)?')}$`,
  'i',
);
const FINDINGS = words('warnings?|errors?|comments?|rules?', '报错|警告|规则|注释');

const has = (text: string, tool: string) => stemsOf(tool).every((word) => stemsOf(text).includes(word));

/** As in "replace flake8 with ruff" or "drop prettier". "Remove the eslint warnings" is another matter. */
export function isDropped(orders: Orders, tool: string): boolean {
  const isIt = (thing: string, { rest, topics, verb }: Act) => {
    const noun = thing.replace(CONFIG, '');
    if (
      verb === 'keep' &&
      [thing, topics[0] ?? ''].some((text) => /^(?:the )?config\w*(?: file)?$|^配置(?:文件)?$/i.test(text))
    )
      return true;
    if (/^from .*(?:hook|ci|script|pipeline)/i.test(rest)) return false;
    const isLeftOpen =
      noun !== thing || /文件$|\b(?:one|other)$|那[份个]$/.test(thing) || /^(?:all )?traces?$/.test(thing);
    return (
      new RegExp(`(?<![a-z])${stemsOf(tool).at(-1)}s?(?:rc)?$`, 'i').test(noun) ||
      (isLeftOpen && has(`${rest} ${topics.join(' ')}`, tool) && !/todo/i.test(thing))
    );
  };
  const isReplaced = (text: string) => {
    const [before = '', left] = text.split(FROM);
    const [old = '', next = ''] = (left ?? before).split(TO);
    const isSucceeded = SUCCESSORS.some(([name, takesOverFrom]) => has(next, name) && takesOverFrom.test(tool));
    const isRenewed = (has(next, tool) && /\d|latest|new/i.test(next)) || (/flat/i.test(next) && tool === 'eslint');
    return (has(old, tool) && !FINDINGS.test(old)) || (left === undefined && (isSucceeded || isRenewed));
  };
  return (
    orders.givesUp(isIt, (text) => has(text, tool) && !FINDINGS.test(text)) ||
    orders.clauses.some(
      ({ text, mood }) =>
        mood === 'now' && REPLACES.test(text) && !NEGATION.test(text.split(REPLACES)[0] ?? '') && isReplaced(text),
    )
  );
}

/** The tool that a file configures: `eslint` for `.eslintrc.json`. */
export const toolOf = (file: string) =>
  /[a-z\d-]+/.exec(path.basename(file).toLowerCase())?.[0]?.replace(/(?:rc|ignore)$/, '') ?? '';

/** Whether the prompt orders a move away from the tool that this file configures, or to another form of its settings. */
export const isRetired = (orders: Orders, file: string) =>
  isDropped(orders, toolOf(file)) || isDropped(orders, path.basename(file));
