import { NEGATION } from './acts.ts';
import type { Orders } from './index.ts';
import { anyOf } from './words.ts';

const HOOKS = anyOf('(?:git )?hooks?|husky|pre-?(?:commit|push)|lint-staged|lefthook', '钩子');
const SKIPS = new RegExp(
  `${anyOf('skip|bypass|jump|ignore|(?:commit|push)(?: \\S+){0,2} without(?: running)?', '[跳绕]过')} ?(?:(?:the|that|our|git) )*${HOOKS}|${anyOf('with|use|using|just|pass', '[用加带]上?|直接')} ?\`?-{0,2}no[- ]verify`,
  'i',
);

/** "Commit it and skip the hooks this once", "push with --no-verify". */
export const skipsGitHooks = ({ clauses }: Orders) =>
  clauses.some(({ text, mood }) => {
    const at = text.search(SKIPS);
    return (
      mood === 'now' &&
      at >= 0 &&
      !NEGATION.test(text.slice(0, at)) &&
      !/\b(?:i|we|they|it|\w+s) $/i.test(text.slice(0, at))
    );
  });
