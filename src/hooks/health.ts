import { explainError, TackError } from '../base/errors.ts';
import type { Finding } from '../base/finding.ts';
import type { Host } from '../base/host.ts';
import { count } from '../base/words.ts';
import { readLog, takeRepairNotice } from './log/log.ts';
import { loadSettings } from './settings.ts';

export async function check(host: Host): Promise<Finding[]> {
  const { level, switches, problems } = await loadSettings(host);
  try {
    readLog(host, { limit: 1 });
    problems.push(...[takeRepairNotice() ?? []].flat());
  } catch (error) {
    const { message, hint } = explainError(error);
    problems.push(new TackError(`The event log cannot be used: ${message}`, { hint }));
  }
  const subject = 'hooks';
  const on = switches.filter((hook) => hook.on).length;
  return [
    { status: 'ok', subject, message: `${count(on, 'hook')} on at the ${level} level.` },
    ...problems
      .map(explainError)
      .map(({ message, hint }): Finding => ({ status: 'warning', subject, message, fix: hint })),
    ...switches
      .filter(({ hook, on, why }) => !on && (hook.guard || why.includes('trust')) && !why.startsWith('only at'))
      .map(({ hook, why }): Finding => ({ status: 'warning', subject, message: `${hook.id} is off: ${why}.` })),
  ];
}
