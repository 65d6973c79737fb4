import path from 'node:path';
import type { Skipped } from '../learn/exchange.ts';
import { dataHomes, existing, instinctRoots, ledgers, rootsOf } from './places.ts';
import type { Move } from './step.ts';

const PACKAGE_MANAGER = "The package manager is read from the lock file, or from package.json's packageManager.";

/** ECC's variables that change nothing here. The others work as they did. */
const VARIABLES: [name: RegExp, instead: string][] = [
  [/^ECC_SESSION_RETENTION_DAYS$/, 'Summaries are kept until you run `tack sessions forget`.'],
  [/^ECC_GOVERNANCE_CAPTURE$/, 'That record is always kept: `tack log --notable`.'],
  [/^ECC_QUALITY_GATE_/, 'The hooks `format` and `typecheck` do this at each stop.'],
  [/^ECC_DISABLED_MCPS$/, 'No outside MCP server is installed unless you name it.'],
  [/^ECC_MCP_HEALTH_(?:TTL|TIMEOUT)_MS$/, 'MCP servers are not probed.'],
  [/^CLAUDE_PACKAGE_MANAGER$/, PACKAGE_MANAGER],
  [/^CLV2_NO_PROJECT$/, '`tack instincts promote` makes an instinct global.'],
];

/** What the user set or stored in ECC that has no counterpart. */
export function findLeftovers(move: Move): Skipped[] {
  const { host } = move;
  const files = (roots: string[], name: string, reason: string) =>
    existing(roots.map((root) => path.join(root, name))).map((origin) => ({ origin, reason }));
  const [homes, roots] = [dataHomes(host), rootsOf(move).map(([, root]) => root)];
  // ECC's plugin carries no rules, so its users copy them by hand.
  const unlisted = roots.filter((root) => !ledgers(move).some(({ folder }) => folder === path.join(root, '.claude')));
  const byHand = "Rules that stay in every conversation, beside ours. Delete those of ECC's that you no longer want.";
  return [
    ...files(unlisted, '.claude/rules/ecc', byHand),
    ...files(homes, 'session-aliases.json', '`tack sessions` knows a conversation by the start of its id.'),
    ...files(homes, 'ecc/state.db', 'Its work items are not read. `tack task import` takes a Markdown checklist.'),
    ...files(homes, 'ecc2.db', "ecc2's sessions and schedules are not read. See `tack run` and `tack cron`."),
    ...files(roots, '.claude/package-manager.json', PACKAGE_MANAGER),
    ...files(instinctRoots(host), 'observations.jsonl', 'These observations belong to no project.'),
    ...Object.keys(host.env).flatMap((name) =>
      VARIABLES.filter(([known]) => known.test(name)).map(([, instead]) => ({
        origin: `$${name}`,
        reason: `It has no effect. ${instead}`,
      })),
    ),
  ];
}
