import fs from 'node:fs';
import path from 'node:path';
import { Argument } from '@commander-js/extra-typings';
import { TackError, UsageError } from '../../base/errors.ts';
import { writeAtomic } from '../../base/files.ts';
import { displayPath, resolvePath } from '../../base/paths.ts';
import { KINDS, TEAM_FOLDER } from '../../catalog/item.ts';
import { tackCommand, terminalOf } from '../command.ts';

export default tackCommand('new', {
  group: 'Catalog',
  summary: "Start an item of the team's own",
  example: 'tack new skill release-checklist',
  changes: true,
})
  .addArgument(new Argument('<kind>', 'what to make').choices(KINDS))
  .argument('<name>', 'lower-case letters, digits and hyphens')
  .option('--description <text>', 'what it does and when to use it')
  .option('--into <folder>', `a folder laid out like the catalog (default: the project's ${TEAM_FOLDER})`)
  .action(async (kind, name, { description, into }, command) => {
    const terminal = terminalOf(command);
    const { host } = terminal;
    const { findProject } = await import('../../base/project.ts');
    const { itemName, parseItem } = await import('../../catalog/parse.ts');
    const { scaffold, PLACEHOLDER } = await import('../../catalog/scaffold.ts');
    if (!itemName(kind).safeParse(name).success) {
      throw new UsageError(`"${name}" cannot be an item's name.`, {
        hint: 'Use up to 64 of a-z, 0-9 and single inner hyphens, such as release-checklist. Its text, and the name of a rule, can be in any language.',
      });
    }
    const root = into === undefined ? path.join(findProject(host).root, TEAM_FOLDER) : resolvePath(host, into);
    const { file, content } = scaffold(root, kind, name, description);
    const shown = displayPath(host, file);
    if (fs.lstatSync(file, { throwIfNoEntry: false }))
      throw new TackError(`${shown} already exists.`, { hint: 'Edit it, or choose another name.' });
    parseItem(kind, content, file, 'new');
    if (!terminal.dryRun) writeAtomic(file, content);
    terminal.result({ file, content, created: !terminal.dryRun }, () =>
      terminal.dryRun
        ? `Would create ${shown}:\n\n${content.trimEnd()}`
        : `Created ${shown}.\nNext: replace each "${PLACEHOLDER}", then check it with \`tack lint${into ? ` ${into}` : ''}\`.${into ? '' : ' `tack sync` installs it.'}`,
    );
  });
