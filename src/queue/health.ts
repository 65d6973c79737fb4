import { readText } from '../base/files.ts';
import type { Finding } from '../base/finding.ts';
import type { Host } from '../base/host.ts';
import { displayPath } from '../base/paths.ts';
import { daemonStatus, otherBuild } from '../daemon/client.ts';
import { isOurUnit, serviceUnit } from './unit.ts';

const commandIn = (unit: string) => /^(?:ExecStart=|.*ProgramArguments).*/m.exec(unit)?.[0];

function checkUnit(host: Host): Finding[] {
  if (host.platform !== 'linux' && host.platform !== 'darwin') return [];
  const { file, text } = serviceUnit(host);
  const installed = readText(file);
  if (!installed || !isOurUnit(installed) || commandIn(installed) === commandIn(text)) return [];
  const message = `${displayPath(host, file)} starts another Node or tackroom than this one.`;
  return [{ status: 'warning', subject: 'daemon', message, fix: 'Run `tack daemon install`.' }];
}

/** Whether the code that runs jobs is the code that the user has now. */
export async function check(host: Host): Promise<Finding[]> {
  const status = await daemonStatus(host);
  const message = status && otherBuild(status);
  return [...(message ? [{ status: 'warning' as const, subject: 'daemon', message }] : []), ...checkUnit(host)];
}
