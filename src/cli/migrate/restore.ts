import { displayPath } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import { installedSites } from '../../install/site.ts';
import { backupFolder } from '../../migrate/backup.ts';
import { type Restored, restore } from '../../migrate/restore.ts';
import type { Move } from '../../migrate/step.ts';
import type { Terminal } from '../terminal.ts';
import { someOf } from './describe.ts';

export async function restoreEcc(terminal: Terminal, move: Move): Promise<void> {
  const { host } = move;
  const describe = ({ files, hooks, blocked }: Restored, verb: string) => {
    const uninstalls = installedSites(host).map(
      ({ scope }) => `\`tack uninstall${scope === 'user' ? ' --scope user' : ''}\``,
    );
    const lines = [
      files > 0 && `${verb} ${count(files, 'file')}.`,
      ...hooks.map((file) => `${verb} ECC's hooks in ${displayPath(host, file)}.`),
      blocked.length > 0 &&
        `${count(blocked.length, 'file')} cannot come back from ${displayPath(host, backupFolder(host))}, since the name is taken or the copy is gone: ${someOf(host, blocked)}`,
    ].filter(Boolean);
    if (lines.length === 0) return "Nothing of ECC's was retired in this project or your home folder.";
    const again = blocked.length > 0 ? ', then this command again' : '';
    const advice = `tackroom is still set up. To leave it, run ${uninstalls.join(' and ')}${again}.`;
    return [...lines, ...(uninstalls.length > 0 ? [advice] : [])].join('\n');
  };
  const preview = restore({ ...move, dryRun: true });
  if (terminal.dryRun)
    return terminal.result({ applied: false, ...preview }, () => describe(preview, 'Would put back'));
  if (!terminal.yes && preview.files + preview.hooks.length > 0) {
    terminal.print(`${describe(preview, 'To put back:')}\n`);
    if (!(await terminal.confirm('Go ahead?'))) return terminal.print('Nothing was changed.');
  }
  const done = restore(move);
  terminal.result({ applied: true, ...done }, () => describe(done, 'Put back'));
  if (done.blocked.length > 0) terminal.fail();
}
