import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { displayPath, resolvePath } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import { TEAM_FOLDER } from '../../catalog/item.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { bold, dim, red, yellow } from '../style.ts';

export default tackCommand('lint', {
  group: 'Catalog',
  summary: 'Check items for format, links, size and near-duplicates',
  example: 'tack lint --strict',
})
  .argument('[path]', `an item, or a folder of them (default: the project's ${TEAM_FOLDER})`)
  .option('--strict', 'fail on warnings too')
  .action(async (typed, { strict }, command) => {
    const terminal = terminalOf(command);
    const { host } = terminal;
    const { findProject } = await import('../../base/project.ts');
    const { loadCatalog } = await import('../../catalog/catalog.ts');
    const { lintPath } = await import('../../catalog/lint/lint.ts');
    const { installedFiles } = await import('../../install/installed-files.ts');
    const target = typed === undefined ? path.join(findProject(host).root, TEAM_FOLDER) : resolvePath(host, typed);
    const { checked, installed, findings } = fs.existsSync(target)
      ? lintPath(target, loadCatalog(host).items, installedFiles(host, target))
      : { checked: 0, installed: 0, findings: [] };
    if (checked + installed === 0 && typed !== undefined) {
      throw new UsageError(`There are no items at ${typed}.`, {
        hint: 'Name an item, a folder of skills, or a folder with skills/, agents/ or rules/ in it.',
      });
    }
    const errors = findings.filter(({ severity }) => severity === 'error').length;
    const warnings = findings.length - errors;
    terminal.result({ checked, installed, errors, warnings, findings }, () => {
      if (checked + installed === 0) return `${displayPath(host, target)} has no items. \`tack new\` starts one.`;
      const lines = findings.flatMap(({ file, severity, check, message }, i) => [
        ...(findings[i - 1]?.file === file ? [] : [bold(displayPath(host, file))]),
        `  ${severity === 'error' ? red('error') : yellow('warning')}: ${message} ${dim(`(${check})`)}`,
      ]);
      return [
        ...lines,
        `Checked ${count(checked, 'item')}: ${count(errors, 'error')}, ${count(warnings, 'warning')}.`,
        ...(installed > 0 ? [dim(`Left out ${count(installed, 'item')} that tackroom installed.`)] : []),
      ].join('\n');
    });
    if (errors > 0 || (strict && warnings > 0)) terminal.fail();
  });
