// A tool that the user has told the agent to drop or replace.
import path from 'node:path';
import { names, ordersIn, stemsOf } from './naming.ts';

const REPLACES = /^(?:replace|swap|migrate|move|switch|convert|port|upgrade|consolidate|merge)\b|迁移|替换|换成/i;
const SUCCESSORS: [name: string, takesOverFrom: RegExp][] = [
  ['biome', /^(?:eslint|prettier)$/],
  ['oxlint', /^eslint$/],
  ['ruff', /^(?:flake8|black|isort|pylint|pycodestyle)$/],
];
const DROPS = /^(?:remove|drop|delete|uninstall|get rid of)(?: the| our)?(?: old| unused)? (.*)/i;

/** As in "replace flake8 with ruff" or "drop prettier". "Remove the eslint warnings" is another matter. */
export function isDropped(order: string, tool: string): boolean {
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
