import type { Command } from '../shell/index.ts';
import { TAKES_DATA } from '../shell/wrappers.ts';
import { hasToken, matchesArguments, wordsOf } from './match.ts';
import { RULES } from './rules/index.ts';
import type { Finding, Pattern, Rule } from './types.ts';

const REHEARSAL =
  '--dry-run|--dryrun|--dry|-dry-run|--help|-help|--what-if|-whatif|--pretend|--noop|--no-act|--preview-only|--generate-cli-skeleton';

/** The programs that each pattern is for, between bars. A search through these is quicker than building an index. */
let entries: [programs: string, Rule, Pattern][] | undefined;

function patternsFor(program: string) {
  entries ??= RULES.flatMap((rule) =>
    (rule.match ?? []).map((pattern): [string, Rule, Pattern] => [
      `|${wordsOf(pattern).split(' ', 1)[0]}|`,
      rule,
      pattern,
    ]),
  );
  const wanted = `|${program}|`;
  return entries.filter((entry) => entry[0].includes(wanted));
}

export const hasRules = (program: string) => patternsFor(program).length > 0;

/** The first rule whose patterns match. Patterns for `*` are tried on programs that no rule names. */
export function matchRules(command: Command): Finding | undefined {
  const { name, args } = command;
  const own = patternsFor(name.replace(/^(mkfs|newfs)[._].*|^(python|php)[\d.]+$/, '$1$2'));
  const candidates = own.length > 0 || TAKES_DATA.has(name) ? own : patternsFor('*');
  const found = candidates.find(
    ([, rule, pattern]) => matchesArguments(pattern, command) && !(rule.unless && hasToken(rule.unless, args)),
  );
  const asksForHelp = args[0] === 'help' || args.at(-1) === 'help' || args.at(-1) === '-h';
  return found && !asksForHelp && !hasToken(REHEARSAL, args) ? { rule: found[1].id } : undefined;
}
