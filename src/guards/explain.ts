import type { Host } from '../base/host.ts';
import { displayPath } from '../base/paths.ts';
import type { ToolCall } from '../harness/events.ts';
import type { UserRule } from '../hooks/config.ts';
import type { HookContext } from '../hooks/hook.ts';
import { loadSettings } from '../hooks/settings.ts';
import { findingsOf, GUARD_IDS } from './checks.ts';
import { inspect } from './inspection.ts';
import { commandText, explainFindings } from './wording.ts';

export interface ExplainOptions {
  powershell?: boolean | undefined;
  warn(problem: unknown): void;
}

/** How the guards read a command line, and what they would say to it now. Nothing is run or recorded. */
export async function explainCommand(command: string, host: Host, { powershell, warn }: ExplainOptions) {
  const call = {
    kind: 'shell',
    command,
    cwd: host.cwd,
    shell: powershell ? 'powershell' : 'posix',
    background: false,
    name: 'Bash',
    input: { command },
  } as const;
  const { config, switches, problems } = await loadSettings(host);
  for (const problem of problems) warn(problem);
  const guards = GUARD_IDS.filter((id) => switches.some(({ hook, on }) => on && hook.id === id));
  const inspection = await inspect(call, { host, config, authorship: () => undefined, warn });
  const findings = (await Promise.all(guards.map((guard) => findingsOf(guard, inspection)))).flat();
  const rules = switches.flatMap(({ hook, on }) => (on && hook.rule) || []);
  const ownRules = rules.length > 0 ? await matchingRules(rules, call, { host, config }) : [];
  const isStopped = findings.length > 0 || ownRules.some(({ action }) => action !== 'warn');
  return {
    verdict: isStopped ? ('stop' as const) : ('pass' as const),
    findings: explainFindings(findings),
    ownRules,
    commands: inspection.analysis.commands.map((found) => ({
      text: commandText(found),
      folder: found.cwd === undefined || found.remote ? found.cwd : displayPath(inspection.host, found.cwd),
      remote: found.remote,
      through: found.wrappers,
      script: found.script,
      rules: [...new Set(findings.filter((finding) => finding.command === found).map(({ rule }) => rule))],
    })),
    guardsOff: GUARD_IDS.filter((id) => !guards.includes(id)),
    syntaxErrors: inspection.analysis.errors,
  };
}

async function matchingRules(rules: UserRule[], call: ToolCall, place: Pick<HookContext, 'host' | 'config'>) {
  const { matchesRule } = await import('../hooks/user/rule.ts');
  const { concerns } = await import('../hooks/user/user-hooks.ts');
  return rules
    .filter((rule) => concerns(rule, call) && matchesRule(rule, call, place))
    .map(({ name, action, message }) => ({ name, action, message }));
}
